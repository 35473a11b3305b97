package dev.millrace.internal.changelog;

import java.util.Arrays;

/**
 * The least of a fixed number of values. Unlike a heap, it takes a change with no branch to guess.
 */
final class Tournament {
  /** Greater than any value. */
  static final long NONE = Long.MAX_VALUE;

  // The values are the second half. Node n holds the lesser of nodes 2n and 2n + 1.
  private final long[] nodes;

  Tournament(int size) {
    nodes = new long[2 * Math.max(1, size)];
    Arrays.fill(nodes, NONE);
  }

  long least() {
    return nodes[1];
  }

  /** The value must not be negative. */
  void set(int index, long value) {
    long least = value;
    int node = nodes.length / 2 + index;
    for (; node > 1; node /= 2) {
      nodes[node] = least;
      long difference = nodes[node ^ 1] - least;
      least += difference & (difference >> (Long.SIZE - 1));
    }
    nodes[node] = least;
  }
}
