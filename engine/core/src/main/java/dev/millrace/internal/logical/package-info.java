/** The resolved plan of a query: what the analyzer makes and the planner takes. */
@NullMarked
package dev.millrace.internal.logical;

import org.jspecify.annotations.NullMarked;
