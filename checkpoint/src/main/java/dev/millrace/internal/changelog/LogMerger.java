package dev.millrace.internal.changelog;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.LiveState;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.BitUtil;
import org.agrona.CloseHelper;
import org.agrona.collections.IntArrayList;

/**
 * Keeps the last change of each key. Holds one key group in memory at a time, in reused buffers.
 */
public final class LogMerger {
  private static final int VACANT = -1;

  private final BytesBuilder records = new BytesBuilder();
  private final BytesBuilder block = new BytesBuilder();
  private final Bytes key = new Bytes();
  private final Bytes other = new Bytes();
  private final IntArrayList[] offsetsByGroup = new IntArrayList[KeyGroups.COUNT];
  // An open-addressing table of the offsets, in `records`, of each key's last change.
  private int[] latest = new int[0];

  /**
   * Where a list of logs, oldest first, should be merged from; its size if not at all. A log is
   * rewritten only once the later ones outweigh it, so each change is copied only a few times.
   */
  public static int mergeStart(List<? extends SortedLog> logs, int fewestLogs) {
    int start = logs.size();
    long laterBytes = 0;
    for (int i = logs.size() - 1; i >= 0; i--) {
      if (logs.get(i).bytes() <= laterBytes && logs.size() - i >= fewestLogs) {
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
    LogWriter writer = new LogWriter(output, block);
    forEachGroup(logs, KeyGroupRange.ALL, group -> writeGroup(group, keepDeletions, writer));
    writer.finish();
  }

  /** Gives the target each entry, of these key groups, that the logs leave in being. */
  public void restore(List<? extends SortedLog> logs, KeyGroupRange range, LiveState target)
      throws IOException {
    forEachGroup(
        logs,
        range,
        group -> {
          byte[] array = records.array();
          for (int slot = indexLatest() - 1; slot >= 0; slot--) {
            int at = latest[slot];
            if (at != VACANT && !Records.isDeletion(array, at)) {
              target.restore(Records.key(array, at, key), Records.value(array, at, other));
            }
          }
        });
  }

  /** Writes changes that are in the order in which they were made as a {@link SortedLog}. */
  void sort(BytesBuilder changes, OutputStream output) throws IOException {
    if (offsetsByGroup[0] == null) {
      Arrays.setAll(offsetsByGroup, group -> new IntArrayList());
    }
    byte[] array = changes.array();
    for (int at = 0; at < changes.length(); at += Records.length(array, at)) {
      offsetsByGroup[Records.group(array, at)].addInt(at);
    }
    LogWriter writer = new LogWriter(output, block);
    for (int group = 0; group < KeyGroups.COUNT; group++) {
      IntArrayList offsets = offsetsByGroup[group];
      records.clear();
      for (int i = 0; i < offsets.size(); i++) {
        records.append(array, offsets.getInt(i), Records.length(array, offsets.getInt(i)));
      }
      offsets.clear();
      writeGroup(group, true, writer);
    }
    writer.finish();
  }

  private void forEachGroup(List<? extends SortedLog> logs, KeyGroupRange range, GroupAction action)
      throws IOException {
    List<LogReader> readers = new ArrayList<>();
    try {
      for (SortedLog log : logs) {
        readers.add(new LogReader(log));
      }
      for (int group = range.first(); group < range.end(); group++) {
        records.clear();
        for (int i = 0; i < readers.size(); i++) {
          readers.get(i).read(group, records);
        }
        action.run(group);
      }
    } finally {
      CloseHelper.quietCloseAll(readers);
    }
  }

  private void writeGroup(int group, boolean keepDeletions, LogWriter writer) throws IOException {
    byte[] array = records.array();
    BytesBuilder target = writer.beginBlock();
    for (int slot = indexLatest() - 1; slot >= 0; slot--) {
      int at = latest[slot];
      if (at != VACANT && (keepDeletions || !Records.isDeletion(array, at))) {
        target.append(array, at, Records.length(array, at));
      }
    }
    writer.endBlock(group);
  }

  /** Fills {@link #latest} and returns how many of its slots are in use. */
  private int indexLatest() {
    byte[] array = records.array();
    int count = 0;
    for (int at = 0; at < records.length(); at += Records.length(array, at)) {
      count++;
    }
    int slots = BitUtil.findNextPositivePowerOfTwo(2 * count + 1);
    if (latest.length < slots) {
      latest = new int[slots];
    }
    Arrays.fill(latest, 0, slots, VACANT);
    for (int at = 0; at < records.length(); at += Records.length(array, at)) {
      int slot = (int) KeyGroups.hash(Records.key(array, at, key)) & (slots - 1);
      while (latest[slot] != VACANT
          && !Records.key(array, latest[slot], other).contentEquals(key)) {
        slot = (slot + 1) & (slots - 1);
      }
      latest[slot] = at;
    }
    return slots;
  }

  private interface GroupAction {
    void run(int keyGroup) throws IOException;
  }
}
