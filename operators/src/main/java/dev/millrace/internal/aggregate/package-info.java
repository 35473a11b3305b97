/** Aggregate functions, each made of parts that merge, and the operator that keeps them by key. */
@NullMarked
package dev.millrace.internal.aggregate;

import org.jspecify.annotations.NullMarked;
