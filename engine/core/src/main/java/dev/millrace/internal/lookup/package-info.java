/** Computes the table side of a join apart from the flow, and keeps it fresh. */
@NullMarked
package dev.millrace.internal.lookup;

import org.jspecify.annotations.NullMarked;
