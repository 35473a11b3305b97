package dev.millrace.internal.state;

import java.util.Arrays;
import org.agrona.collections.LongArrayQueue;

/**
 * The entries of a cache, or the timers, that have changed, oldest first, and when each is due in
 * the log.
 *
 * <p>The longer a change is held, the likelier it is to be overtaken by another, but all that is
 * held delays the next barrier. So a small amount is always held, and more only while changes come
 * so fast that it is about two seconds' worth.
 */
final class HeldChanges {
  private static final double HOLD_NANOS = 2e9;
  private static final int MOST_BY_LEAST = 16;
  private static final int BYTES_BETWEEN_CLOCK_READS = 1 << 16;

  /** What logging an entry costs beside copying it, in bytes. */
  private static final int OVERHEAD_BYTES = 16;

  private final int leastBytes;

  // The weight of each change, above its entry.
  private final LongArrayQueue queue = new LongArrayQueue();
  private long heldBytes;
  private long taken;

  // For each page, how many changes had come when it was last reused. Their entries are gone.
  private long[] reusedAfter = new long[0];

  private long allowedBytes;
  private double recentBytes;
  private long bytesSinceClockRead;
  private long clockNanos = System.nanoTime();

  HeldChanges(int leastBytes) {
    this.leastBytes = leastBytes;
    this.allowedBytes = leastBytes;
  }

  /** At most twice what the cache takes is held, which bounds the memory of this queue. */
  void add(int entry, int length, long cacheBytes) {
    long weight = (long) length + OVERHEAD_BYTES;
    queue.addLong(weight << Integer.SIZE | entry);
    heldBytes += weight;
    bytesSinceClockRead += weight;
    if (bytesSinceClockRead >= BYTES_BETWEEN_CLOCK_READS) {
      long now = System.nanoTime();
      recentBytes = (recentBytes + bytesSinceClockRead) * Math.exp((clockNanos - now) / HOLD_NANOS);
      clockNanos = now;
      bytesSinceClockRead = 0;
      long mostBytes = Math.min(2 * cacheBytes, (long) MOST_BY_LEAST * leastBytes);
      allowedBytes = Math.max(leastBytes, Math.min(mostBytes, (long) recentBytes));
    }
  }

  /** Changes are numbered in turn, and no two that are held have one number. None is negative. */
  int nextNumber() {
    return (int) (taken + queue.size()) & Integer.MAX_VALUE;
  }

  int oldestNumber() {
    return (int) taken & Integer.MAX_VALUE;
  }

  void forgetPage(int page) {
    if (page >= reusedAfter.length) {
      reusedAfter = Arrays.copyOf(reusedAfter, 2 * page + 1);
    }
    reusedAfter[page] = taken + queue.size();
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  boolean isOverdue() {
    return heldBytes > allowedBytes;
  }

  /** The oldest entry, which may have been dropped or logged since; missing if it is forgotten. */
  int take() {
    long oldest = queue.pollLong();
    heldBytes -= oldest >>> Integer.SIZE;
    int entry = (int) oldest;
    int page = EntryCache.pageOf(entry);
    taken++;
    return page < reusedAfter.length && taken <= reusedAfter[page] ? EntryCache.MISSING : entry;
  }
}
