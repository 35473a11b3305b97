package dev.millrace.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.physical.Step;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** A sink that keeps copies of rows that begin with a key and a number. */
final class Results implements Sink {
  private final List<Row> rows = Collections.synchronizedList(new ArrayList<>());
  private volatile Runnable beforeWrite = () -> {};
  private volatile CompletableFuture<Void> acknowledgement =
      CompletableFuture.completedFuture(null);

  /** Runs on the task's thread, where it may block or throw. */
  void beforeWrite(Runnable action) {
    beforeWrite = action;
  }

  /** What barriers wait for from now on. */
  void acknowledgeWith(CompletableFuture<Void> future) {
    acknowledgement = future;
  }

  List<Row> rows() {
    return List.copyOf(rows);
  }

  /** Each row as {@code key=number}. */
  List<String> lines() {
    return rows().stream().map(row -> key(row) + "=" + row.getLong(1)).toList();
  }

  Map<String, Long> latest() {
    return rows().stream()
        .collect(Collectors.toMap(Results::key, row -> row.getLong(1), (earlier, later) -> later));
  }

  static String key(Row row) {
    return new String(row.getBytes(0, new Bytes()).toArray(), UTF_8);
  }

  Step.Write step() {
    return new Step.Write(
        "results", this, new SinkInput("test", StructType.EMPTY, List.of(), ZoneOffset.UTC));
  }

  @Override
  public String description() {
    return "Results";
  }

  @Override
  public void validate(SinkInput input) {}

  @Override
  public SinkRun start(SinkInput input) {
    return (taskIndex, context) ->
        new SinkWriter() {
          @Override
          public void write(Row row) {
            beforeWrite.run();
            rows.add(row.copy());
            context.acknowledged(context.origin().producedMicros(), 1);
          }

          @Override
          public void flush() {}

          @Override
          public CompletableFuture<Void> barrier(long checkpointId) {
            return acknowledgement;
          }

          @Override
          public void close() {}
        };
  }
}
