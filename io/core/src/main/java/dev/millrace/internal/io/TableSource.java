package dev.millrace.internal.io;

import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A table as a source that ends. Its position is the rows given and the table's version, so a table
 * that has changed since the checkpoint is read again from its start.
 */
public record TableSource(Table table) implements Source {
  private static final String ROWS = "rows";
  private static final String VERSION = "version";
  private static final String ENDED = "ended";

  @Override
  public StructType schema() {
    return table.schema();
  }

  @Override
  public String description() {
    return table.description();
  }

  @Override
  public String identity() {
    return table.identity();
  }

  @Override
  public int taskCount() {
    return 1;
  }

  @Override
  public SourceRun start(@Nullable Map<String, String> restored, int taskCount, boolean bounded) {
    String version = table.version();
    long given =
        restored != null && version.equals(restored.get(VERSION))
            ? Long.parseLong(restored.getOrDefault(ROWS, "0"))
            : 0;
    return new Run(table, version, given);
  }

  private record Run(Table table, String version, long given) implements SourceRun {
    Map<String, String> positions(long rows, boolean ended) {
      return Map.of(VERSION, version, ROWS, String.valueOf(rows), ENDED, String.valueOf(ended));
    }

    @Override
    public Map<String, String> startPositions() {
      return positions(given, false);
    }

    @Override
    public SourceReader openReader(int taskIndex, ReaderContext context) {
      return new Reader(this, context);
    }

    @Override
    public SourceOffsets offsets(Map<String, String> from, Map<String, String> to) {
      return new SourceOffsets(
          from.getOrDefault(ROWS, "0"), to.getOrDefault(ROWS, "0"), null, Map.of());
    }

    @Override
    public Predicate<Map<String, String>> available() {
      return positions -> Boolean.parseBoolean(positions.get(ENDED));
    }
  }

  private static final class Reader implements SourceReader {
    private final Run run;
    private final ReaderContext context;
    private final TableReader rows;
    private final int split;
    private long read;
    private boolean ended;

    Reader(Run run, ReaderContext context) {
      this.run = run;
      this.context = context;
      rows = run.table().open(context.counter(Metric.MALFORMED_RECORDS));
      split = context.register(new Split("table", rows::place));
    }

    @Override
    public int poll(int maxRows) {
      int emitted = 0;
      while (!ended && emitted < maxRows) {
        Row row = rows.next();
        if (row == null) {
          ended = true;
          context.finish(split);
        } else if (++read > run.given()) {
          context.emit(row, split, rows.offset(), Origin.NO_TIME);
          emitted++;
        }
      }
      return emitted;
    }

    @Override
    public void await(long timeoutNanos) {}

    @Override
    public void wakeup() {}

    @Override
    public boolean isEnded() {
      return ended;
    }

    @Override
    public Map<String, String> positions() {
      return run.positions(Math.max(read, run.given()), ended);
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
