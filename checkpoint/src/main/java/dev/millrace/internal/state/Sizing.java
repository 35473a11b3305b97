package dev.millrace.internal.state;

/**
 * How a table starts out. It grows past the expected size by itself.
 *
 * @param expectedEntries how many entries a restore is about to bring
 * @param expectedBytes the length of their keys and values
 */
public record Sizing(
    KeyGroupRange range, int cacheBytes, long expectedEntries, long expectedBytes) {}
