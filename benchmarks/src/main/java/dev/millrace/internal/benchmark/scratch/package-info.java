/** Temporary files of benchmarks. */
@NullMarked
package dev.millrace.internal.benchmark.scratch;

import org.jspecify.annotations.NullMarked;
