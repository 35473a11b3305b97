package dev.millrace.internal.lookup;

import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Holds back the rows of a table's aggregate, and gives the last one of each key at the end. */
public record FinalRows(List<Integer> keyColumns) implements OperatorFactory {
  @Override
  public Operator create(OperatorContext context, Output output) {
    Map<ByteBuffer, Row> latest = new LinkedHashMap<>();
    RowWriter key = new RowWriter();
    return new Operator() {
      @Override
      public void onRow(int input, Row row) {
        key.start(0);
        keyColumns.forEach(column -> key.copy(key.add(), row, column));
        latest.put(ByteBuffer.wrap(key.finish().bytes().toArray()), row.copy());
      }

      @Override
      public boolean onWatermark(long watermarkMicros) {
        latest.values().forEach(output::emit);
        latest.clear();
        return true;
      }
    };
  }

  @Override
  public String describe() {
    return "Keep the final rows";
  }
}
