/** JMH benchmarks of the row path. An operation is one record. */
@NullMarked
package dev.millrace.internal.benchmark.micro;

import org.jspecify.annotations.NullMarked;
