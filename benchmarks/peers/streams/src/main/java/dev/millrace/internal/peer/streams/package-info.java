/** The workloads on Kafka Streams' Processor API. */
@NullMarked
package dev.millrace.internal.peer.streams;

import org.jspecify.annotations.NullMarked;
