package dev.millrace.internal.hash;

import dev.millrace.internal.bytes.Bytes;

/** A hash function whose result seeds the hash of the next value. */
public interface SeededHash {
  long ofInt(int value, long seed);

  long ofLong(long value, long seed);

  long ofBytes(Bytes value, long seed);
}
