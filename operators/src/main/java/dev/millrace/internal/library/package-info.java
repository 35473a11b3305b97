/** The SQL functions. See docs/adding-a-function.md. */
@NullMarked
package dev.millrace.internal.library;

import org.jspecify.annotations.NullMarked;
