/** Reads JSON into binary rows and writes it back, with Spark's results. */
@NullMarked
package dev.millrace.internal.json;

import org.jspecify.annotations.NullMarked;
