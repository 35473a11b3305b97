/** A flow cut into stages: what the planner makes and the runtime takes. */
@NullMarked
package dev.millrace.internal.physical;

import org.jspecify.annotations.NullMarked;
