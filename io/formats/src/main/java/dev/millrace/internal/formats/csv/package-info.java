/** CSV, on univocity-parsers. */
@NullMarked
package dev.millrace.internal.formats.csv;

import org.jspecify.annotations.NullMarked;
