package dev.millrace.internal.driver;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.millrace.internal.io.RawRecord;
import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceOffsets;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.io.Split;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A partitioned source that a test fills. It keeps a row only until its reader has taken it. */
final class SentRows implements Source {
  private final String name;
  private final StructType schema;
  private final int taskCount;
  private final List<Queue<Sent>> partitions;
  private boolean ended;

  private record Sent(Row row, long producedMicros) {}

  SentRows(String name, StructType schema, int partitionCount, int taskCount) {
    this.name = name;
    this.schema = schema;
    this.taskCount = taskCount;
    this.partitions = Stream.<Queue<Sent>>generate(ArrayDeque::new).limit(partitionCount).toList();
  }

  void add(int partition, Row row, long producedMicros) {
    partitions.get(partition).add(new Sent(row, producedMicros));
  }

  void end() {
    ended = true;
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public String description() {
    return "FlowDriver[" + name + "]";
  }

  @Override
  public String identity() {
    return name;
  }

  @Override
  public int taskCount() {
    return taskCount;
  }

  @Override
  public SourceRun start(@Nullable Map<String, String> restored, int tasks, boolean bounded) {
    Map<String, String> start = requireNonNullElse(restored, Map.of());
    return new SourceRun() {
      @Override
      public Map<String, String> startPositions() {
        return start;
      }

      @Override
      public SourceReader openReader(int taskIndex, ReaderContext context) {
        List<Cursor> cursors = new ArrayList<>();
        for (int partition = taskIndex; partition < partitions.size(); partition += tasks) {
          String split = String.valueOf(partition);
          cursors.add(
              new Cursor(
                  partition,
                  context.register(new Split(split, name, partition)),
                  Long.parseLong(start.getOrDefault(split, "0"))));
        }
        return new Reader(cursors, context);
      }

      @Override
      public SourceOffsets offsets(Map<String, String> from, Map<String, String> to) {
        return new SourceOffsets(json(from), json(to), null, Map.of());
      }

      @Override
      public Predicate<Map<String, String>> available() {
        return positions -> partitions.stream().allMatch(Queue::isEmpty);
      }
    };
  }

  private static String json(Map<String, String> positions) {
    return positions.entrySet().stream()
        .map(entry -> "\"%s\":%s".formatted(entry.getKey(), entry.getValue()))
        .collect(joining(",", "{", "}"));
  }

  private static final class Cursor {
    final int partition;
    final int split;
    long offset;

    Cursor(int partition, int split, long offset) {
      this.partition = partition;
      this.split = split;
      this.offset = offset;
    }
  }

  /** Reads a partition to its end before the next, the worst order for a watermark. */
  private final class Reader implements SourceReader {
    private final List<Cursor> cursors;
    private final ReaderContext context;
    private Row current = new Row();

    Reader(List<Cursor> cursors, ReaderContext context) {
      this.cursors = cursors;
      this.context = context;
    }

    @Override
    public int poll(int maxRows) {
      int rows = 0;
      for (Cursor cursor : cursors) {
        Queue<Sent> waiting = partitions.get(cursor.partition);
        for (; rows < maxRows && !waiting.isEmpty(); rows++) {
          Sent sent = waiting.remove();
          current = sent.row();
          context.emit(current, cursor.split, cursor.offset++, sent.producedMicros());
        }
        context.setCaughtUp(cursor.split, waiting.isEmpty());
      }
      return rows;
    }

    /** A source with Kafka's columns has Kafka's records. */
    @Override
    public void copyRecord(RowWriter into) {
      copyBinary("key", RawRecord.KEY, into);
      copyBinary("value", RawRecord.VALUE, into);
    }

    private void copyBinary(String column, int field, RowWriter into) {
      int index = schema.indexOf(column);
      if (index >= 0 && schema.type(index) == AtomicType.BINARY) {
        into.copy(field, current, index);
      }
    }

    @Override
    public boolean isEnded() {
      return ended
          && cursors.stream().allMatch(cursor -> partitions.get(cursor.partition).isEmpty());
    }

    @Override
    public Map<String, String> positions() {
      return cursors.stream()
          .collect(
              Collectors.toMap(
                  cursor -> String.valueOf(cursor.partition),
                  cursor -> String.valueOf(cursor.offset)));
    }

    @Override
    public void await(long timeoutNanos) {}

    @Override
    public void wakeup() {}

    @Override
    public void close() {}
  }
}
