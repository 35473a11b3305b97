/** Record batches written in place, and the Produce requests that carry them. */
@NullMarked
package dev.millrace.internal.kafka.direct.produce;

import org.jspecify.annotations.NullMarked;
