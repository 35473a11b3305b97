/** Fetches record batches on a task's own thread, and reads their records in place. */
@NullMarked
package dev.millrace.internal.kafka.direct.fetch;

import org.jspecify.annotations.NullMarked;
