package dev.millrace.internal.changelog;

import java.nio.file.Path;

/**
 * The disk that holds a flow's scratch files.
 *
 * @param pendingBytes the changes in those files, which the next checkpoint will write again
 */
public record DiskRoom(Path directory, long totalBytes, long freeBytes, long pendingBytes) {}
