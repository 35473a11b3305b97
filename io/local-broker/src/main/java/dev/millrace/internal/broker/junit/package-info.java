/** Runs tests on both Kafka clients, and checks which one ran. */
@NullMarked
package dev.millrace.internal.broker.junit;

import org.jspecify.annotations.NullMarked;
