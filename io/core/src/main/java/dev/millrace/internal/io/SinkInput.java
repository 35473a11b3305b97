package dev.millrace.internal.io;

import dev.millrace.internal.types.StructType;
import java.time.ZoneId;
import java.util.List;

/**
 * The rows that one flow writes.
 *
 * @param keyColumns the columns that hold the grouping key, if the rows are updates by key
 * @param whole whether every column is data, even one whose name means something to the sink
 */
public record SinkInput(
    String flowName, StructType schema, List<Integer> keyColumns, ZoneId zone, boolean whole) {
  public SinkInput(String flowName, StructType schema, List<Integer> keyColumns, ZoneId zone) {
    this(flowName, schema, keyColumns, zone, false);
  }
}
