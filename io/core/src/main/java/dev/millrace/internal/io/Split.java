package dev.millrace.internal.io;

import java.util.function.LongFunction;

/**
 * A part of a source that is read in order, and has a watermark of its own.
 *
 * @param name what its watermark is stored under
 * @param records finds the record at an offset, on any thread
 */
public record Split(String name, LongFunction<RecordPlace> records) {
  /** A partition of a topic. */
  public Split(String name, String topic, int partition) {
    this(name, offset -> new RecordPlace(topic, partition, offset));
  }

  /** Names a record for an error message. */
  public String describe(long offset) {
    return records.apply(offset).describe();
  }
}
