package dev.millrace.internal.kafka.source;

import dev.millrace.errors.MillraceException;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What happens when records that a flow has yet to read are gone: it stops, or it warns. */
record DataLoss(String owner, boolean fatal) {
  private static final Logger LOG = LoggerFactory.getLogger(DataLoss.class);

  /**
   * For an offset outside its partition's log. If this returns, reading goes on at the earliest.
   */
  void outOfRange(TopicPartition partition, long offset, long earliest) {
    String where = "topic %s, partition %d".formatted(partition.topic(), partition.partition());
    report(
        offset < earliest
            ? "offsets %d to %d of %s were deleted before they were read"
                .formatted(offset, earliest - 1, where)
            : "offset %d is past the end of %s, so the log was cut short or the offset is wrong"
                .formatted(offset, where));
  }

  void report(String loss) {
    if (fatal) {
      throw new MillraceException(
          "KAFKA_DATA_LOSS",
          "Records are lost to %s: %s. To go on with what is left, set the option `failOnDataLoss` to false."
              .formatted(owner, loss));
    }
    LOG.warn(
        "Records are lost to {}: {}. It goes on, because `failOnDataLoss` is false.", owner, loss);
  }
}
