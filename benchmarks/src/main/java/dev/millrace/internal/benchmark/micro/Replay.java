package dev.millrace.internal.benchmark.micro;

import static dev.millrace.internal.types.AtomicType.BINARY;

import dev.millrace.internal.analysis.Analyzer;
import dev.millrace.internal.analysis.Catalog;
import dev.millrace.internal.benchmark.workload.Payments;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.io.Doorbell;
import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceOffsets;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.io.Split;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.planner.FlowConf;
import dev.millrace.internal.planner.FlowDefinition;
import dev.millrace.internal.planner.Planner;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.internal.storage.Location;
import dev.millrace.internal.types.StructType;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A source that makes each row from its position, and gives as many as it has been allowed. */
public final class Replay implements Source, SourceRun {
  private static final String SPLIT = "rows";

  private final StructType schema;
  private final LongFunction<Row> rows;
  private final Doorbell doorbell = new Doorbell();
  private final AtomicLong allowed = new AtomicLong();

  private long startPosition;

  /** A row need be valid only until the next is asked for. */
  public Replay(StructType schema, LongFunction<Row> rows) {
    this.schema = schema;
    this.rows = rows;
  }

  /** Goes round and round these rows. */
  Replay(StructType schema, List<Row> rows) {
    this(schema, position -> rows.get((int) (position % rows.size())));
  }

  /** Payments as JSON in a binary column {@code value}, as from Kafka. */
  static Replay ofJson(Payments payments) {
    RowWriter writer = new RowWriter();
    return new Replay(
        StructType.EMPTY.add("value", BINARY),
        IntStream.range(0, payments.size())
            .mapToObj(
                i ->
                    writer
                        .start(1)
                        .setBytes(0, Bytes.of(payments.json(i, 2_662_000_000_000L + i)))
                        .finish()
                        .copy())
            .toList());
  }

  /** Payments in typed columns. */
  static Replay ofColumns(Payments payments) {
    StructType schema = SqlParser.schema("user_id STRING, amount DOUBLE, sent_ns BIGINT");
    return new Replay(
        schema,
        IntStream.range(0, payments.size())
            .mapToObj(
                i ->
                    JavaValues.toRow(
                        List.of(
                            payments.userId(i), payments.cents(i) / 100.0, 2_662_000_000_000L + i),
                        schema))
            .toList());
  }

  Row row(long position) {
    return rows.apply(position);
  }

  /** Returns how many rows have been allowed in all. */
  public long allow(long count) {
    long total = allowed.addAndGet(count);
    doorbell.ring();
    return total;
  }

  /** Plans a query of this source, which it knows as {@code events}. */
  public FlowPlan plan(
      String sql, Sink sink, Map<String, String> conf, @Nullable Path checkpoints) {
    Catalog catalog = new Catalog();
    catalog.register("events", new LogicalPlan.Scan("events", this));
    LogicalPlan query =
        new Analyzer(catalog, new Expressions(ZoneOffset.UTC, SqlParser::dataType))
            .analyze(SqlParser.query(sql));
    return Planner.plan(
        new FlowDefinition(
            "benchmark",
            query,
            "results",
            sink,
            FlowConf.parse(
                "the benchmark", conf, checkpoints == null ? null : Location.of(checkpoints), true),
            Map.of()));
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public String description() {
    return "Replay";
  }

  @Override
  public String identity() {
    return "replay";
  }

  @Override
  public int taskCount() {
    return 1;
  }

  @Override
  public SourceRun start(@Nullable Map<String, String> restored, int taskCount, boolean bounded) {
    startPosition = restored == null ? 0 : Long.parseLong(restored.getOrDefault(SPLIT, "0"));
    allowed.accumulateAndGet(startPosition, Math::max);
    return this;
  }

  @Override
  public Map<String, String> startPositions() {
    return Map.of(SPLIT, Long.toString(startPosition));
  }

  @Override
  public SourceOffsets offsets(Map<String, String> from, Map<String, String> to) {
    return new SourceOffsets(
        from.getOrDefault(SPLIT, "0"), to.getOrDefault(SPLIT, "0"), allowed.toString(), Map.of());
  }

  @Override
  public Predicate<Map<String, String>> available() {
    long end = allowed.get();
    return positions -> Long.parseLong(positions.getOrDefault(SPLIT, "0")) >= end;
  }

  @Override
  public SourceReader openReader(int taskIndex, ReaderContext context) {
    return new Reader(context);
  }

  private final class Reader implements SourceReader {
    private final ReaderContext context;
    private final int split;
    private long position = startPosition;

    Reader(ReaderContext context) {
      this.context = context;
      this.split = context.register(new Split(SPLIT, "replay", 0));
    }

    @Override
    public int poll(int maxRows) {
      int count = (int) Math.min(maxRows, allowed.get() - position);
      long producedMicros =
          System.currentTimeMillis() * 1_000; // So that latencies are recorded too.
      for (int i = 0; i < count; i++, position++) {
        context.emit(row(position), split, position, producedMicros);
      }
      return count;
    }

    @Override
    public void await(long timeoutNanos) {
      doorbell.await(timeoutNanos);
    }

    @Override
    public void wakeup() {
      doorbell.ring();
    }

    @Override
    public boolean isEnded() {
      return false;
    }

    @Override
    public Map<String, String> positions() {
      return Map.of(SPLIT, Long.toString(position));
    }

    @Override
    public void close() {}
  }
}
