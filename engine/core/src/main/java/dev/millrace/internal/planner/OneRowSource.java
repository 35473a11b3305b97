package dev.millrace.internal.planner;

import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.RecordPlace;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceOffsets;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.io.Split;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.StructType;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives the one row without columns that a SELECT with no FROM reads. */
public final class OneRowSource implements Source {
  private static final String NAME = "one row";
  private static final String UNREAD = "0";
  private static final String READ = "1";

  @Override
  public StructType schema() {
    return StructType.EMPTY;
  }

  @Override
  public String description() {
    return "no FROM clause";
  }

  @Override
  public String identity() {
    return NAME;
  }

  @Override
  public int taskCount() {
    return 1;
  }

  @Override
  public SourceRun start(@Nullable Map<String, String> restored, int taskCount, boolean bounded) {
    return new Run(restored == null ? UNREAD : restored.getOrDefault(NAME, UNREAD));
  }

  private record Run(String start) implements SourceRun {
    @Override
    public Map<String, String> startPositions() {
      return Map.of(NAME, start);
    }

    @Override
    public Predicate<Map<String, String>> available() {
      return positions -> READ.equals(positions.get(NAME));
    }

    @Override
    public SourceReader openReader(int taskIndex, ReaderContext context) {
      return new Reader(context, start.equals(READ));
    }

    @Override
    public SourceOffsets offsets(Map<String, String> from, Map<String, String> to) {
      return new SourceOffsets(
          from.getOrDefault(NAME, UNREAD), to.getOrDefault(NAME, UNREAD), READ, Map.of());
    }
  }

  private static final class Reader implements SourceReader {
    private final ReaderContext context;
    private boolean read;

    Reader(ReaderContext context, boolean read) {
      this.context = context;
      this.read = read;
    }

    @Override
    public int poll(int maxRows) {
      if (read) {
        return 0;
      }
      read = true;
      int split =
          context.register(
              new Split(
                  NAME, line -> new RecordPlace("the query's constants", RecordPlace.FILE, line)));
      context.emit(new RowWriter().start(0).finish(), split, 1, Origin.NO_TIME);
      context.finish(split);
      return 1;
    }

    @Override
    public void await(long timeoutNanos) {}

    @Override
    public void wakeup() {}

    @Override
    public boolean isEnded() {
      return read;
    }

    @Override
    public Map<String, String> positions() {
      return Map.of(NAME, read ? READ : UNREAD);
    }

    @Override
    public void close() {}
  }
}
