package dev.millrace.internal.io;

/**
 * A part of a source that is read in order.
 *
 * @param name its key among the source's positions
 * @param topic the topic, or the file's path
 * @param partition the partition, or {@link #FILE} when offsets are line numbers
 */
public record Split(String name, String topic, int partition) {
  public static final int FILE = -1;

  /** Names a record for an error message. */
  public String describe(long offset) {
    return partition == FILE
        ? "%s, line %d".formatted(topic, offset)
        : "topic %s, partition %d, offset %d".formatted(topic, partition, offset);
  }
}
