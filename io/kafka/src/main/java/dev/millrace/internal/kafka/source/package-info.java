/** The Kafka source. Only {@code ConsumerReader} touches records. */
@NullMarked
package dev.millrace.internal.kafka.source;

import org.jspecify.annotations.NullMarked;
