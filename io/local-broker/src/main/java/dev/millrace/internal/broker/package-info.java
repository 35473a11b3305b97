/** A real Kafka broker inside this JVM, for the demo, tests and benchmarks. */
@NullMarked
package dev.millrace.internal.broker;

import org.jspecify.annotations.NullMarked;
