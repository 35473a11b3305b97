/** Large state on the real runtime: growth, restores, and latency under checkpoints. */
@NullMarked
package dev.millrace.internal.benchmark.state;

import org.jspecify.annotations.NullMarked;
