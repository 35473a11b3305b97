package dev.millrace.internal.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.io.Split;
import dev.millrace.internal.io.TableWatch;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Follows a topic, and holds the last record of each key. */
final class TopicWatch implements TableWatch {
  private static final int ROWS_PER_POLL = 10_000;
  private static final long WAIT_NANOS = 5_000_000;

  /** A topic that never pauses must still be shown to the join. */
  private static final long LONGEST_UPDATE_NANOS = 100_000_000;

  private final KafkaSource source;

  /** Null after a fault, until the topic has been read again. */
  private @Nullable Reading reading;

  /** Returns when the topic has been read to its end. */
  TopicWatch(KafkaSource source) {
    this.source = source;
    reading = readToEnd();
  }

  @Override
  public boolean update() {
    if (reading == null) {
      reading = readToEnd();
      return true;
    }
    try {
      long startNanos = System.nanoTime();
      boolean changed = false;
      while (System.nanoTime() - startNanos < LONGEST_UPDATE_NANOS && reading.poll()) {
        changed = true;
      }
      return changed;
    } catch (RuntimeException fault) {
      close();
      throw fault;
    }
  }

  @Override
  public void read(Counter malformedRecords, Output rows) {
    Reading current = requireNonNull(reading);
    malformedRecords.add(current.keyless.get());
    for (Row row : current.latest.values()) {
      try {
        rows.emit(row);
      } catch (MillraceException fault) {
        throw RecordRows.place(row).blame(fault);
      }
    }
  }

  @Override
  public void close() {
    if (reading != null) {
      reading.close();
      reading = null;
    }
  }

  private Reading readToEnd() {
    Reading fresh = new Reading(source.start(null, 1, false));
    try {
      Predicate<Map<String, String>> atEnd = fresh.run.available();
      long heardNanos = System.nanoTime();
      while (!atEnd.test(fresh.reader.positions())) {
        if (fresh.poll()) {
          heardNanos = System.nanoTime();
        } else if (Thread.currentThread().isInterrupted()
            || System.nanoTime() - heardNanos > source.client().patience().toNanos()) {
          throw source.client().unreachable("the records stopped before the topic's end");
        }
      }
      return fresh;
    } catch (RuntimeException fault) {
      fresh.close();
      throw fault;
    }
  }

  private static final class Reading implements ReaderContext {
    private final Map<ByteBuffer, Row> latest = new LinkedHashMap<>();
    private final Counter keyless = new Counter();
    private final RowWriter key = new RowWriter();
    private final SourceRun run;
    private final SourceReader reader;

    Reading(SourceRun run) {
      this.run = run;
      try {
        reader = run.openReader(0, this);
      } catch (RuntimeException fault) {
        run.close();
        throw fault;
      }
    }

    /** Says whether any record came. */
    boolean poll() {
      reader.await(WAIT_NANOS);
      return reader.poll(ROWS_PER_POLL) > 0;
    }

    @Override
    public void emit(Row row, int split, long offset, long producedMicros) {
      if (row.isNull(RecordRows.KEY)) {
        keyless.increment();
        return;
      }
      key.start(2).copy(0, row, RecordRows.TOPIC).copy(1, row, RecordRows.KEY);
      ByteBuffer id = ByteBuffer.wrap(key.finish().bytes().toArray());
      if (row.isNull(RecordRows.VALUE)) {
        latest.remove(id);
      } else {
        latest.put(id, row.copy());
      }
    }

    void close() {
      try (run) {
        reader.close();
      }
    }

    @Override
    public boolean isUsed(int column) {
      return true;
    }

    @Override
    public int register(Split split) {
      return 0;
    }

    @Override
    public void setCaughtUp(int split, boolean caughtUp) {}

    @Override
    public void finish(int split) {}

    @Override
    public Counter counter(Metric metric) {
      return keyless;
    }
  }
}
