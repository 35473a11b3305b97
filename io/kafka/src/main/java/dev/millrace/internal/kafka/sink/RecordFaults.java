package dev.millrace.internal.kafka.sink;

import dev.millrace.errors.MillraceException;
import java.util.function.BiFunction;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** Words the failure of a record, alike for both clients. */
final class RecordFaults {
  private RecordFaults() {}

  /**
   * {@code naming} takes what was being done and the cause, as {@link ClientSettings#fault} does.
   */
  static MillraceException explain(
      BiFunction<String, Throwable, MillraceException> naming,
      String topic,
      int size,
      String origin,
      Exception failed) {
    MillraceException fault =
        naming.apply(
            "writing %d bytes to the topic `%s` (from %s)".formatted(size, topic, origin), failed);
    if (failed instanceof InvalidRecordException || failed instanceof InvalidTimestampException) {
      return new MillraceException(
          "KAFKA_RECORD_REJECTED",
          fault.getDetail()
              + " Change the row or the topic's settings; a compacted topic needs a `key` that is not NULL.");
    }
    return failed instanceof RecordTooLargeException
        ? new MillraceException(
            "KAFKA_RECORD_TOO_LARGE",
            fault.getDetail()
                + " Make the row smaller, or raise both `kafka.max.request.size` and the topic's `max.message.bytes`.")
        : fault;
  }
}
