package dev.millrace.internal.collection;

/**
 * A stable merge sort of positions that reuses its buffers. It ends after n log n comparisons even
 * if they contradict each other, as a user's may.
 */
public abstract class PositionSorter {
  private int[] order = new int[0];
  private int[] spare = new int[0];

  /** Whether the value at {@code later} must come before the one at {@code earlier}. */
  protected abstract boolean overtakes(int later, int earlier);

  /** The positions from 0 to {@code count} in order, valid until the next call. */
  protected final int[] sortPositions(int count) {
    if (order.length < count) {
      order = new int[Math.max(count, 2 * order.length)];
      spare = new int[order.length];
    }
    for (int i = 0; i < count; i++) {
      order[i] = i;
    }
    sort(0, count);
    return order;
  }

  private void sort(int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(from, middle);
    sort(middle, to);
    System.arraycopy(order, from, spare, from, middle - from);
    int left = from;
    int right = middle;
    for (int target = from; left < middle; target++) {
      order[target] =
          right < to && overtakes(order[right], spare[left]) ? order[right++] : spare[left++];
    }
  }
}
