/** Declaring SQL functions, and binding calls of them to typed expressions. */
@NullMarked
package dev.millrace.internal.function;

import org.jspecify.annotations.NullMarked;
