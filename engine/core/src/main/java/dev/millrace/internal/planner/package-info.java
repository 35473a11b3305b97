/** Turns a logical plan into stages, cut at each shuffle. */
@NullMarked
package dev.millrace.internal.planner;

import org.jspecify.annotations.NullMarked;
