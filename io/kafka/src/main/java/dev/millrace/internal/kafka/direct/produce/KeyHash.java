package dev.millrace.internal.kafka.direct.produce;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;

/** The murmur2 hash by which Kafka's producers place a key. Theirs takes only a whole array. */
public final class KeyHash {
  private static final int SEED = 0x9747b28c;
  private static final int MIXER = 0x5bd1e995;

  private KeyHash() {}

  /** Never negative. */
  public static int of(Bytes key) {
    byte[] bytes = key.array();
    int end = key.end();
    int hash = SEED ^ key.length();
    int at = key.offset();
    for (; at + Integer.BYTES <= end; at += Integer.BYTES) {
      int word = LittleEndian.getInt(bytes, at) * MIXER;
      hash = (hash * MIXER) ^ ((word ^ (word >>> 24)) * MIXER);
    }
    if (at < end) {
      for (int shift = 0; at < end; shift += Byte.SIZE) {
        hash ^= (bytes[at++] & 0xFF) << shift;
      }
      hash *= MIXER;
    }
    hash = (hash ^ (hash >>> 13)) * MIXER;
    return (hash ^ (hash >>> 15)) & Integer.MAX_VALUE;
  }
}
