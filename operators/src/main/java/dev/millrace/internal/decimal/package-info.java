/** Exact arithmetic on DECIMAL values. */
@NullMarked
package dev.millrace.internal.decimal;

import org.jspecify.annotations.NullMarked;
