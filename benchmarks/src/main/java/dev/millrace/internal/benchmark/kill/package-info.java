/** Kills real processes, and compares what they leave with an undisturbed run. */
@NullMarked
package dev.millrace.internal.benchmark.kill;

import org.jspecify.annotations.NullMarked;
