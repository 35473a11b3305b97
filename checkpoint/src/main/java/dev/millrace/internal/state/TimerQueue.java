package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;

/** A checkpointed set of (time, key) pairs, handed out in order of time. */
public interface TimerQueue {
  /** What {@link #nextTime} gives when there is no timer. */
  long NONE = Long.MAX_VALUE;

  /** Registering the same time and key again changes nothing. */
  void register(int keyGroup, long time, Bytes key);

  void delete(int keyGroup, long time, Bytes key);

  long nextTime();

  /** The key group of the earliest timer. */
  int nextKeyGroup();

  /** Removes the earliest timer and gives its key, as a view that holds until the next poll. */
  Bytes poll();

  long size();
}
