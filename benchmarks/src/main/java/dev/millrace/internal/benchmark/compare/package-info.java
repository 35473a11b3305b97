/** The command that runs Millrace beside its peers, and its report. */
@NullMarked
package dev.millrace.internal.benchmark.compare;

import org.jspecify.annotations.NullMarked;
