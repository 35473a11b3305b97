package dev.millrace.internal.checkpoint;

import java.util.Map;

/**
 * Where a flow stood at a barrier.
 *
 * @param positions by source name, then by split name
 * @param watermarks in microseconds, by a name that survives an edit of the query
 */
public record Checkpoint(
    long id, Map<String, Map<String, String>> positions, Map<String, Long> watermarks) {}
