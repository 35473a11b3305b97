package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import net.openhft.chronicle.algo.hashing.LongHashFunction;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.bytes.RandomDataInput;
import net.openhft.chronicle.bytes.RandomDataOutput;
import net.openhft.chronicle.core.shutdown.PriorityHook;
import net.openhft.chronicle.hash.AbstractData;
import net.openhft.chronicle.hash.Data;
import net.openhft.chronicle.map.ChronicleMap;
import net.openhft.chronicle.map.ExternalMapQueryContext;
import net.openhft.chronicle.map.MapEntry;
import net.openhft.chronicle.map.MapSegmentContext;
import org.jspecify.annotations.Nullable;

/** One Chronicle Map of a few megabytes, used through the only API of it that does not allocate. */
final class SmallMap implements AutoCloseable {
  static final int SEGMENTS = 64;
  static final int MAX_KEY_BYTES = 512;
  static final int MAX_VALUE_BYTES = 2048;

  private static final int BYTES_BETWEEN_COUNTS = 1 << 16;
  private static final int CHUNK_BYTES = 16;
  private static final int CHUNKS_PER_SEGMENT = 4096;
  private static final int ENTRIES_PER_SEGMENT = 1024;
  private static final int FULL_ENTRIES = SEGMENTS * ENTRIES_PER_SEGMENT * 7 / 8;
  private static final int FULL_BYTES = SEGMENTS * CHUNKS_PER_SEGMENT * CHUNK_BYTES * 7 / 8;
  // Two lengths, and half a chunk lost to rounding.
  private static final int ENTRY_OVERHEAD_BYTES = 2 + CHUNK_BYTES / 2;
  // A put that overflows a map can lose its key. Spare tiers cost nothing until they are used.
  private static final int SPARE_CAPACITY_FACTOR = 100;

  static {
    System.setProperty("chronicle.analytics.disable", "true");
    System.setProperty("chronicle.announcer.disable", "true");
  }

  private @Nullable ChronicleMap<byte[], byte[]> map;
  private int entries;
  private long bytes;
  private long countedMemory;
  private long bytesAtNextCount;

  /** How many maps' worth this content is. */
  static double load(long entries, long bytes) {
    return Math.max(
        (double) entries / FULL_ENTRIES,
        (double) (bytes + entries * ENTRY_OVERHEAD_BYTES) / FULL_BYTES);
  }

  boolean isFull() {
    return load(entries, bytes) >= 1;
  }

  boolean get(Field key, Field value) {
    if (map == null) {
      return false;
    }
    try (ExternalMapQueryContext<byte[], byte[], ?> context = map.queryContext(key)) {
      MapEntry<byte[], byte[]> entry = context.entry();
      if (entry == null) {
        return false;
      }
      value.copy(entry.value());
      return true;
    }
  }

  void put(Field key, Field value) {
    if (map == null) {
      map = create();
    }
    try (ExternalMapQueryContext<byte[], byte[], ?> context = map.queryContext(key)) {
      context.updateLock().lock();
      MapEntry<byte[], byte[]> entry = context.entry();
      if (entry == null) {
        context.insert(Objects.requireNonNull(context.absentEntry()), value);
        entries++;
        bytes += key.size() + value.size();
      } else {
        bytes += value.size() - entry.value().size();
        context.replaceValue(entry, value);
      }
    }
    if (bytes >= bytesAtNextCount) {
      // A map takes spare tiers as it fills.
      bytesAtNextCount = bytes + BYTES_BETWEEN_COUNTS;
      countMemory(map.offHeapMemoryUsed());
    }
  }

  void remove(Field key) {
    if (map == null) {
      return;
    }
    try (ExternalMapQueryContext<byte[], byte[], ?> context = map.queryContext(key)) {
      context.updateLock().lock();
      MapEntry<byte[], byte[]> entry = context.entry();
      if (entry != null) {
        remove(entry);
      }
    }
  }

  /** Removes the entry that is being visited. */
  void remove(MapEntry<byte[], byte[]> entry) {
    entries--;
    bytes -= entry.key().size() + entry.value().size();
    entry.doRemove();
  }

  void visit(int segment, Consumer<MapEntry<byte[], byte[]>> visitor) {
    if (map != null) {
      try (MapSegmentContext<byte[], byte[], ?> context = map.segmentContext(segment)) {
        context.forEachSegmentEntry(visitor);
      }
    }
  }

  @Override
  public void close() {
    if (map != null) {
      map.close();
      countMemory(0);
    }
  }

  private void countMemory(long memory) {
    StateMemory.add(memory - countedMemory);
    countedMemory = memory;
  }

  private static ChronicleMap<byte[], byte[]> create() {
    try {
      PriorityHook.add(0, () -> {});
    } catch (IllegalStateException exiting) {
      // A flow that is stopped from a shutdown hook may still need its first map. Chronicle tries
      // only once to register a hook of its own, and failing here keeps its classes loadable.
    }
    return ChronicleMap.of(byte[].class, byte[].class)
        .entries((long) SEGMENTS * ENTRIES_PER_SEGMENT)
        .averageKeySize(24)
        .averageValueSize(32)
        .actualSegments(SEGMENTS)
        .entriesPerSegment(ENTRIES_PER_SEGMENT)
        .actualChunkSize(CHUNK_BYTES)
        .actualChunksPerSegmentTier(CHUNKS_PER_SEGMENT)
        .maxBloatFactor(SPARE_CAPACITY_FACTOR)
        // Chronicle's hook would close the map under the last checkpoint of a SIGTERM.
        .skipCloseOnExitHook(true)
        .create();
  }

  /** A reused key or value, in the form that Chronicle Map reads without copying. */
  static final class Field extends AbstractData<byte[]> {
    private final byte[] array;
    private final Bytes view = new Bytes();
    private @Nullable BytesStore<?, byte[]> store;
    private int length;
    private long hash;
    private boolean hashed;

    Field(int capacity) {
      array = new byte[capacity];
    }

    Field clear() {
      length = 0;
      hashed = false;
      return this;
    }

    void append(byte[] source, int offset, int count) {
      System.arraycopy(source, offset, array, length, count);
      length += count;
      hashed = false;
    }

    void appendInt(int value) {
      LittleEndian.putInt(array, length, value);
      length += Integer.BYTES;
      hashed = false;
    }

    void copy(Data<byte[]> source) {
      length = (int) source.size();
      source.bytes().read(source.offset(), array, 0, length);
      hashed = false;
    }

    Bytes view() {
      return view.wrap(array, 0, length);
    }

    /** Chronicle asks several times in one insert, and always with the same function. */
    @Override
    public long hash(LongHashFunction function) {
      if (!hashed) {
        hash = function.hashBytes(array, 0, length);
        hashed = true;
      }
      return hash;
    }

    /** One copy, where the inherited way makes a checked call for each word. */
    @SuppressWarnings("rawtypes")
    @Override
    public void writeTo(RandomDataOutput target, long targetOffset) {
      target.write(targetOffset, array, 0, length);
    }

    @Override
    public RandomDataInput bytes() {
      if (store == null) {
        store = BytesStore.wrap(array); // Not sooner: the first one loads Chronicle's native code.
      }
      return store;
    }

    @Override
    public long offset() {
      return 0;
    }

    @Override
    public long size() {
      return length;
    }

    @Override
    public byte[] get() {
      return Arrays.copyOf(array, length);
    }

    @Override
    public byte[] getUsing(byte @Nullable [] unused) {
      return get();
    }
  }
}
