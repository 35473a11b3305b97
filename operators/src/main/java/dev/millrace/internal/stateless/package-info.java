/** Operators that keep nothing between rows. */
@NullMarked
package dev.millrace.internal.stateless;

import org.jspecify.annotations.NullMarked;
