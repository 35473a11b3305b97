/** Resolved, typed expressions: what the analyzer makes and the compiler takes. */
@NullMarked
package dev.millrace.internal.expr;

import org.jspecify.annotations.NullMarked;
