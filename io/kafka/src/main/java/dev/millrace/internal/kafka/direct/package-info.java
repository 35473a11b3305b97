/**
 * What the direct reader and writer share: connections to the brokers, driven by a task's own
 * thread.
 */
@NullMarked
package dev.millrace.internal.kafka.direct;

import org.jspecify.annotations.NullMarked;
