/** The Kafka sink. Only {@code ProducerRun} and {@code ProducerWriter} use the producer. */
@NullMarked
package dev.millrace.internal.kafka.sink;

import org.jspecify.annotations.NullMarked;
