package dev.millrace.internal.io.memory;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.Doorbell;
import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.Split;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns a log's Java values into rows. */
final class MemoryReader implements SourceReader {
  private final String name;
  private final StructType schema;
  private final RowLog log;
  private final int end;
  private final ReaderContext context;
  private final int split;
  private final Doorbell doorbell = new Doorbell();
  private final RowWriter writer = new RowWriter();
  private int next;
  private boolean ended;

  MemoryReader(
      String name, StructType schema, RowLog log, int start, int end, ReaderContext context) {
    this.name = name;
    this.schema = schema;
    this.log = log;
    this.next = start;
    this.end = end;
    this.context = context;
    this.split = context.register(new Split(MemorySourceProvider.SPLIT, name, 0));
    log.watch(doorbell);
  }

  @Override
  public int poll(int maxRows) {
    if (ended) {
      return 0;
    }
    boolean complete = log.isEnded(); // Read before the size, or a last row could be missed.
    int available = Math.min(end, log.size());
    int count = Math.min(maxRows, available - next);
    for (int i = 0; i < count; i++) {
      context.emit(toRow(log.get(next)), split, next, Origin.NO_TIME);
      next++;
    }
    context.setCaughtUp(split, next == available);
    if (next == end || (complete && next == available)) {
      ended = true;
      context.finish(split);
    }
    return count;
  }

  @Override
  public void await(long timeoutNanos) {
    if (next == log.size()) {
      doorbell.await(timeoutNanos);
    }
  }

  @Override
  public void wakeup() {
    doorbell.ring();
  }

  @Override
  public boolean isEnded() {
    return ended;
  }

  @Override
  public Map<String, String> positions() {
    return Map.of(MemorySourceProvider.SPLIT, String.valueOf(next));
  }

  @Override
  public void close() {
    log.unwatch(doorbell);
  }

  private Row toRow(List<@Nullable Object> values) {
    if (values.size() != schema.size()) {
      throw mismatch(
          "has %d values for the %d columns %s"
              .formatted(values.size(), schema.size(), schema.names()));
    }
    writer.start(schema.size());
    for (int i = 0; i < schema.size(); i++) {
      try {
        JavaValues.set(writer, i, schema.type(i), values.get(i));
      } catch (ClassCastException wrongClass) {
        throw mismatch(
            "has a value of the wrong class for the %s column `%s`"
                .formatted(schema.type(i).sql(), schema.name(i)));
      }
    }
    return writer.finish();
  }

  private MillraceException mismatch(String problem) {
    return new MillraceException(
        "ROW_DOES_NOT_MATCH_SCHEMA",
        "Row %d of the memory source `%s` %s. Change the row or the schema."
            .formatted(next + 1, name, problem));
  }
}
