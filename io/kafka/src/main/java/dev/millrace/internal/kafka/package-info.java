/** What the Kafka source and sink share: client settings, faults and metadata. */
@NullMarked
package dev.millrace.internal.kafka;

import org.jspecify.annotations.NullMarked;
