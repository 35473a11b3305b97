/** Measures Kafka to Kafka from outside, for each engine beside the floor. */
@NullMarked
package dev.millrace.internal.benchmark.latency;

import org.jspecify.annotations.NullMarked;
