package dev.millrace.internal.checkpoint;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a flow stood at a barrier.
 *
 * @param positions by source name, then by split name
 * @param watermarks in microseconds, by a name that survives an edit of the query
 * @param fallbackId set if the rows before this checkpoint come out only when a sink commits them;
 *     if it never did, the flow resumes from that one instead
 */
public record Checkpoint(
    long id,
    Map<String, Map<String, String>> positions,
    Map<String, Long> watermarks,
    @Nullable Long fallbackId) {
  public Checkpoint(
      long id, Map<String, Map<String, String>> positions, Map<String, Long> watermarks) {
    this(id, positions, watermarks, null);
  }

  /** The name of an operator's watermark. */
  public static String watermarkOf(String stateName) {
    return "operator/" + stateName;
  }
}
