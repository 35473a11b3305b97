package dev.millrace.internal.checkpoint;

import dev.millrace.internal.state.CacheBudget;

/**
 * The heap that a task may use for each of its tables.
 *
 * @param cacheBytes what a cache may take whatever the budget, and may always hold back from the
 *     log
 * @param logBytes the size of each of the change log's few buffers
 */
record Buffers(int cacheBytes, CacheBudget budget, int logBytes) {
  private static final int MEBIBYTE = 1 << 20;

  /** The sizes stay small, since the task copies what was held back at each barrier. */
  static Buffers forTasks(int taskCount) {
    int cacheBytes = Math.max(MEBIBYTE / 2, Math.min(4 * MEBIBYTE, 16 * MEBIBYTE / taskCount));
    return new Buffers(cacheBytes, CacheBudget.SHARED, cacheBytes / 2);
  }
}
