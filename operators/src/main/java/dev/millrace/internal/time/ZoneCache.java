package dev.millrace.internal.time;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds zones by the bytes of their names, allocating only for a name not seen lately. One thread
 * uses it.
 */
public final class ZoneCache {
  private static final int SLOTS = 256;
  private static final int LONGEST_NAME = 64;
  private final byte[] @Nullable [] names = new byte[SLOTS][];
  private final @Nullable Zone[] zones = new Zone[SLOTS];

  /** As {@link Zone#find}. */
  public @Nullable Zone find(byte[] text, int from, int to) {
    if (to - from > LONGEST_NAME) {
      return null;
    }
    int hash = 0;
    for (int at = from; at < to; at++) {
      hash = hash * 31 + text[at];
    }
    int slot = (hash * 0x9E3779B9) >>> 24;
    byte[] name = names[slot];
    if (name == null || !Arrays.equals(name, 0, name.length, text, from, to)) {
      names[slot] = Arrays.copyOfRange(text, from, to);
      zones[slot] = Zone.find(new String(text, from, to - from, StandardCharsets.UTF_8));
    }
    return zones[slot];
  }
}
