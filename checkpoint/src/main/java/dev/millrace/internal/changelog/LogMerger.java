package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.LiveState;
import dev.millrace.internal.state.StoredKey;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.agrona.CloseHelper;
import org.agrona.collections.IntArrayList;

/**
 * Keeps the last change of each key. Holds one block of each log in memory, so the size of a key
 * group, or of one key's entries, does not matter.
 */
public final class LogMerger {
  private static final int INDEX_BITS = Long.SIZE - 1 - StoredKey.POSITION_BITS;
  private static final int FETCHED_AT_ONCE = 64;

  private final BytesBuilder blocks = new BytesBuilder();
  // One for each log that is read at once. They are kept, since a busy task's merges never stop.
  private final List<BytesBuilder> readBlocks = new ArrayList<>();
  private final Bytes key = new Bytes();
  private final Bytes other = new Bytes();
  // The keys that have been seen at one position, which is nearly always one key.
  private final BytesBuilder seen = new BytesBuilder();
  private long seenPosition;
  private final IntArrayList offsets = new IntArrayList();
  private final RadixSort order = new RadixSort();
  private final int[] fetchedOffsets = new int[FETCHED_AT_ONCE];
  private final int[] fetchedLengths = new int[FETCHED_AT_ONCE];

  /**
   * Where a list of logs, oldest first, should be merged from; its size if not at all. A log is
   * rewritten only once the later ones are {@code weight} times as large, so each change is copied
   * only a few times.
   */
  public static int mergeStart(List<? extends SortedLog> logs, int fewestLogs, int weight) {
    int start = logs.size();
    long laterBytes = 0;
    for (int i = logs.size() - 1; i >= 0; i--) {
      if (weight * logs.get(i).bytes() <= laterBytes && logs.size() - i >= fewestLogs) {
        start = i;
      }
      laterBytes += logs.get(i).bytes();
    }
    return start;
  }

  /**
   * Writes one log with the effect of these, which are given oldest first.
   *
   * @param keepDeletions false if no older log is left for them to act on
   */
  public void merge(List<? extends SortedLog> logs, boolean keepDeletions, OutputStream output)
      throws IOException {
    LogWriter writer = new LogWriter(output, blocks);
    forEachLatest(
        logs,
        KeyGroupRange.ALL,
        (array, at) -> {
          if (keepDeletions || !Records.isDeletion(array, at)) {
            writer.append(array, at, Records.length(array, at));
          }
        });
    writer.finish();
  }

  /** Gives the target each entry, of these key groups, that the logs leave in being. */
  public void restore(List<? extends SortedLog> logs, KeyGroupRange range, LiveState target)
      throws IOException {
    read(logs, range, target::restore);
  }

  /** The same for any visitor of stored keys and values, which hold only during its call. */
  public void read(
      List<? extends SortedLog> logs, KeyGroupRange range, BiConsumer<Bytes, Bytes> visitor)
      throws IOException {
    forEachLatest(
        logs,
        range,
        (array, at) -> {
          if (!Records.isDeletion(array, at)) {
            visitor.accept(Records.key(array, at, key), Records.value(array, at, other));
          }
        });
  }

  /** Writes changes that are in the order in which they were made as a {@link SortedLog}. */
  void sort(BytesBuilder changes, OutputStream output) throws IOException {
    byte[] array = changes.array();
    offsets.clear();
    for (int at = 0; at < changes.length(); at += Records.length(array, at)) {
      offsets.addInt(at);
    }
    int count = offsets.size();
    if (count > 1 << INDEX_BITS) {
      throw new IllegalArgumentException("Too many changes for one buffer: " + count);
    }
    long[] unsorted = order.input(count);
    for (int age = 0; age < count; age++) {
      unsorted[age] =
          rank(StoredKey.position(Records.key(array, offsets.getInt(count - 1 - age), key)), age);
    }
    long[] sorted = order.sortByBitsFrom(INDEX_BITS, count);
    LogWriter writer = new LogWriter(output, blocks);
    seen.clear();
    for (int first = 0; first < count; first += FETCHED_AT_ONCE) {
      int size = Math.min(FETCHED_AT_ONCE, count - first);
      // The records lie anywhere in the buffer. In so short a loop, their cache misses overlap.
      for (int i = 0; i < size; i++) {
        fetchedOffsets[i] = offsets.getInt(count - 1 - age(sorted[first + i]));
        fetchedLengths[i] = Records.length(array, fetchedOffsets[i]);
      }
      for (int i = 0; i < size; i++) {
        if (isFirstOfKey(sorted[first + i] >>> INDEX_BITS, array, fetchedOffsets[i])) {
          writer.append(array, fetchedOffsets[i], fetchedLengths[i]);
        }
      }
    }
    writer.finish();
  }

  private void forEachLatest(
      List<? extends SortedLog> logs, KeyGroupRange range, RecordAction action) throws IOException {
    List<LogReader> readers = new ArrayList<>();
    Tournament next = new Tournament(logs.size());
    seen.clear();
    try {
      for (int age = 0; age < logs.size(); age++) {
        if (age == readBlocks.size()) {
          readBlocks.add(new BytesBuilder());
        }
        readers.add(new LogReader(logs.get(logs.size() - 1 - age), range, readBlocks.get(age)));
        next.set(age, advance(readers.get(age), age));
      }
      while (next.least() != Tournament.NONE) {
        int age = age(next.least());
        LogReader reader = readers.get(age);
        if (isFirstOfKey(reader.position(), reader.array(), reader.offset())) {
          action.run(reader.array(), reader.offset());
        }
        next.set(age, advance(reader, age));
      }
    } finally {
      CloseHelper.quietCloseAll(readers);
    }
  }

  private static long advance(LogReader reader, int age) throws IOException {
    return reader.advance() ? rank(reader.position(), age) : Tournament.NONE;
  }

  /** Orders changes by position, and then newest first. */
  private static long rank(long position, int age) {
    return position << INDEX_BITS | age;
  }

  private static int age(long rank) {
    return (int) rank & ((1 << INDEX_BITS) - 1);
  }

  /** Records must come by position, and within a position newest first. */
  private boolean isFirstOfKey(long position, byte[] array, int at) {
    if (position != seenPosition) {
      seenPosition = position;
      seen.clear();
    }
    Records.key(array, at, key);
    for (int i = 0; i < seen.length(); i += Records.length(seen.array(), i)) {
      if (Records.key(seen.array(), i, other).contentEquals(key)) {
        return false;
      }
    }
    Records.append(seen, key, null);
    return true;
  }

  private interface RecordAction {
    void run(byte[] array, int at) throws IOException;
  }
}
