package dev.millrace.internal.io;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The offsets in a progress report, each as JSON in the shape that Spark gives for the format. */
public record SourceOffsets(
    String startJson, String endJson, @Nullable String latestJson, Map<String, String> metrics) {}
