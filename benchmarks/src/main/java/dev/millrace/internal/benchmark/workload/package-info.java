/** The payments that every benchmark feeds in, and what must come out. */
@NullMarked
package dev.millrace.internal.benchmark.workload;

import org.jspecify.annotations.NullMarked;
