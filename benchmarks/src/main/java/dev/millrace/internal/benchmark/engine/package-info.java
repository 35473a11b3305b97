/** The systems that the harness measures, each in a process of its own. */
@NullMarked
package dev.millrace.internal.benchmark.engine;

import org.jspecify.annotations.NullMarked;
