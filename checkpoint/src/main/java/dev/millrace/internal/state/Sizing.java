package dev.millrace.internal.state;

/**
 * How a table starts out. It grows past the expected size by itself.
 *
 * @param cacheBytes what its cache may take whatever the budget, and what it may always hold back
 *     from the log
 * @param expectedEntries how many entries a restore is about to bring
 * @param expectedBytes the length of their keys and values
 */
public record Sizing(
    KeyGroupRange range,
    int cacheBytes,
    CacheBudget budget,
    long expectedEntries,
    long expectedBytes) {
  /** An empty table of all key groups, whose cache does not grow past the given size. */
  public static Sizing withFixedCache(int cacheBytes) {
    return new Sizing(KeyGroupRange.ALL, cacheBytes, new CacheBudget(0), 0, 0);
  }
}
