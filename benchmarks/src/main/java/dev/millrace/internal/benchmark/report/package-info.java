/** Tables and a plot, made from results alone. */
@NullMarked
package dev.millrace.internal.benchmark.report;

import org.jspecify.annotations.NullMarked;
