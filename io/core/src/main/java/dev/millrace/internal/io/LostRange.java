package dev.millrace.internal.io;

import java.util.OptionalLong;

/**
 * Offsets of one partition that were gone before the flow had read them.
 *
 * @param until the first offset after the hole; empty if the log was deleted or cut short, so that
 *     nobody knows how far it went
 */
public record LostRange(String topic, int partition, long from, OptionalLong until) {
  /** How many offsets are known to be lost. */
  public long count() {
    return until.orElse(from) - from;
  }
}
