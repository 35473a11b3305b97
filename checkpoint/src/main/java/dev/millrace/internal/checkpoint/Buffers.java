package dev.millrace.internal.checkpoint;

/**
 * The heap that a task may use for each of its tables.
 *
 * @param logBytes the size of each of the change log's few buffers
 */
record Buffers(int cacheBytes, int logBytes) {
  private static final int MEBIBYTE = 1 << 20;

  /** The cache stays small, since the task copies its changed entries at each barrier. */
  static Buffers forTasks(int taskCount) {
    int cacheBytes = Math.max(MEBIBYTE / 2, Math.min(4 * MEBIBYTE, 16 * MEBIBYTE / taskCount));
    return new Buffers(cacheBytes, cacheBytes / 2);
  }
}
