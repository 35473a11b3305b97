package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;

/** A table or a timer queue, as checkpoints see it. Used by one thread at a time. */
public interface LiveState extends AutoCloseable {
  /** Takes in an entry of a checkpoint without logging it. They come first, and by position. */
  void restore(Bytes storedKey, Bytes value);

  /** Hands every change not yet logged to the {@link ChangeSink}. */
  void flush();

  long size();

  /** The length of all keys and values. */
  long bytes();

  /** Frees the memory off the heap. */
  @Override
  void close();
}
