/** Functions that turn one row into several. */
@NullMarked
package dev.millrace.internal.generator;

import org.jspecify.annotations.NullMarked;
