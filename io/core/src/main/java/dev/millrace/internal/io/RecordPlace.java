package dev.millrace.internal.io;

/**
 * Where a source keeps a record.
 *
 * @param topic the topic, or the file's path
 * @param partition the partition, or {@link #FILE}
 * @param offset the offset, or the line's number
 */
public record RecordPlace(String topic, int partition, long offset) {
  public static final int FILE = -1;

  /** Names the record for an error message. */
  public String describe() {
    return partition == FILE
        ? "%s, line %d".formatted(topic, offset)
        : "topic %s, partition %d, offset %d".formatted(topic, partition, offset);
  }
}
