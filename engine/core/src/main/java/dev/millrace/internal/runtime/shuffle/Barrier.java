package dev.millrace.internal.runtime.shuffle;

/**
 * The line between the rows inside a checkpoint and those after it.
 *
 * @param last whether the run ends with this checkpoint
 */
public record Barrier(long checkpointId, boolean last) {}
