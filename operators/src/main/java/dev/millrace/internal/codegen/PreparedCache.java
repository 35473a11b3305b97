package dev.millrace.internal.codegen;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.state.KeyGroups;
import java.util.function.Function;

/** The objects made from the latest texts of a prepared argument that is not constant. */
public final class PreparedCache {
  private static final int CAPACITY = 64;

  private final Function<String, Object> preparer;
  private final long[] hashes = new long[CAPACITY];
  private final Bytes[] texts = new Bytes[CAPACITY];
  private final Object[] prepared = new Object[CAPACITY];
  private int oldest;

  PreparedCache(Function<String, Object> preparer) {
    this.preparer = preparer;
  }

  public Object get(Bytes text) {
    long hash = KeyGroups.hash(text);
    for (int i = 0; i < CAPACITY && texts[i] != null; i++) {
      if (hashes[i] == hash && texts[i].contentEquals(text)) {
        return prepared[i];
      }
    }
    Object made = preparer.apply(text.toString());
    hashes[oldest] = hash;
    texts[oldest] = Bytes.of(text.toArray());
    prepared[oldest] = made;
    oldest = (oldest + 1) % CAPACITY;
    return made;
  }
}
