package dev.millrace.internal.state;

import dev.millrace.internal.state.SmallMap.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import net.openhft.chronicle.map.MapEntry;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Any number of small entries, in as many {@link SmallMap}s as they need.
 *
 * <p>A key's position is its key group followed by its hash, and each map holds one range of
 * positions. A full map gives the upper half of its range to a new one. The entries follow a
 * segment at a time, between writes, so that no write waits for more than a few hundred of them.
 */
final class GrowingMap implements AutoCloseable {
  private static final int WRITTEN_BYTES_PER_MOVE = 2048;
  private static final double LOAD_AFTER_RESTORE = 0.75;

  private final List<SmallMap> maps = new ArrayList<>();
  // Map i holds the positions from bounds[i] up to bounds[i + 1].
  private final LongArrayList bounds = new LongArrayList();
  private @Nullable Split split;

  GrowingMap(Sizing sizing) {
    long first = (long) sizing.range().first() << Integer.SIZE;
    long width = (long) sizing.range().size() << Integer.SIZE;
    int count =
        1
            + (int)
                (SmallMap.load(sizing.expectedEntries(), sizing.expectedBytes())
                    / LOAD_AFTER_RESTORE);
    for (int i = 0; i < count; i++) {
      maps.add(new SmallMap());
      bounds.addLong(first + width / count * i);
    }
    bounds.addLong(first + width);
  }

  boolean get(Field key, Field value) {
    SmallMap map = maps.get(indexOf(key));
    return map.get(key, value) || (split != null && split.to == map && split.from.get(key, value));
  }

  void put(Field key, Field value) {
    int index = indexOf(key);
    SmallMap map = maps.get(index);
    map.put(key, value);
    if (split != null) {
      if (split.to == map) {
        split.from.remove(key);
      }
      if (split.advance(key.size() + value.size())) {
        split = null;
      }
    } else if (map.isFull()) {
      long middle = (bounds.getLong(index) + bounds.getLong(index + 1)) / 2;
      split = new Split(map, middle);
      maps.add(index + 1, split.to);
      bounds.addLong(index + 1, middle);
    }
  }

  void remove(Field key) {
    SmallMap map = maps.get(indexOf(key));
    map.remove(key);
    if (split != null && split.to == map) {
      split.from.remove(key);
    }
  }

  /** The visitor may read this map, but not change it. */
  void forEachKey(Consumer<byte[]> visitor) {
    List<byte[]> keys = new ArrayList<>();
    for (SmallMap map : maps) {
      for (int segment = 0; segment < SmallMap.SEGMENTS; segment++) {
        map.visit(segment, entry -> keys.add(entry.key().getUsing(null)));
        keys.forEach(visitor);
        keys.clear();
      }
    }
  }

  @Override
  public void close() {
    maps.forEach(SmallMap::close);
  }

  private int indexOf(Field key) {
    long position = StoredKey.position(key.view());
    int low = 0;
    int high = maps.size();
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (bounds.getLong(middle) <= position) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /**
   * The move of a map's upper half. Until it ends, a key of that half is in one map or the other.
   */
  private static final class Split implements Consumer<MapEntry<byte[], byte[]>> {
    final SmallMap from;
    final SmallMap to = new SmallMap();
    private final long firstPosition;
    private final Field key = new Field(SmallMap.MAX_KEY_BYTES);
    private final Field value = new Field(SmallMap.MAX_VALUE_BYTES);
    private long writtenBytes;
    private int nextSegment;

    Split(SmallMap from, long firstPosition) {
      this.from = from;
      this.firstPosition = firstPosition;
    }

    /** Keeps pace with the writes; true once all has moved. */
    boolean advance(long bytes) {
      writtenBytes += bytes;
      if (writtenBytes >= WRITTEN_BYTES_PER_MOVE) {
        writtenBytes = 0;
        from.visit(nextSegment++, this);
      }
      return nextSegment == SmallMap.SEGMENTS;
    }

    @Override
    public void accept(MapEntry<byte[], byte[]> entry) {
      key.copy(entry.key());
      if (StoredKey.position(key.view()) >= firstPosition) {
        value.copy(entry.value());
        to.put(key, value);
        from.remove(entry);
      }
    }
  }
}
