package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;

/**
 * A checkpointed set of keys, each kept until its own time. A key is in {@link KeyGroups#of its
 * group}.
 */
public interface ExpiringKeys {
  /** False, with nothing changed, if the key is here already. */
  boolean add(Bytes key, long time);

  /** Removes up to {@code most} keys whose time is before this one, and tells how many. */
  int removeBefore(long time, int most);
}
