/** Aggregates over a frame of earlier rows, for each row: SQL's OVER. */
@NullMarked
package dev.millrace.internal.rolling;

import org.jspecify.annotations.NullMarked;
