/** Joins of a stream with another stream or with a table. */
@NullMarked
package dev.millrace.internal.join;

import org.jspecify.annotations.NullMarked;
