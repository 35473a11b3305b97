package dev.millrace.internal.session;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.aggregate.Cells;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.TimerQueue;
import java.util.Arrays;
import java.util.List;

/**
 * Aggregates by key and session. Each row covers the time from its own to the end of its gap, and
 * rows that overlap or touch are one session, which is written once the watermark is past its end.
 *
 * <p>Rows in and out are the key, the start and the end in microseconds, then a field for each
 * part.
 */
public final class SessionAggregate implements Operator {
  private static final int START = 1;
  private static final int END = 2;
  private static final int TIMERS_PER_CALL = 256;

  private final boolean watermarked;
  private final OperatorContext context;
  private final Output output;
  private final Cells cells;
  private final OpenSessions sessions;

  /** A session's timer moves when it fires, not with every row. That of a merged one fires idle. */
  private final TimerQueue ends;

  private final Bytes key = new Bytes();
  private final BytesBuilder survivor = new BytesBuilder();
  private final RowWriter result = new RowWriter();

  /** The ids of the sessions that the row touches, latest first. */
  private long[] touched = new long[4];

  private int touchedCount;
  private int keyGroup;
  private long watermarkMicros = NO_WATERMARK;

  /** Unless the rows' times are {@code watermarked}, only the end of the input closes sessions. */
  public SessionAggregate(
      List<Part> parts, boolean watermarked, OperatorContext context, Output output) {
    this.watermarked = watermarked;
    this.context = context;
    this.output = output;
    this.cells = new Cells(parts, context);
    this.sessions = new OpenSessions(context.state());
    this.ends = context.state().timers("session ends");
  }

  @Override
  public void onRow(int input, Row row) {
    long start = row.getLong(START);
    long end = Math.min(row.getLong(END), END_OF_TIME - 1);
    if (end <= watermarkMicros) {
      context.dropLate(start);
      return;
    }
    keyGroup = KeyGroups.of(row.getBytes(0, key));
    sessions.select(keyGroup, key);
    findTouched(start, end);
    try {
      if (touchedCount == 0) {
        cells.add(keyGroup, sessions.address(start), row);
        sessions.open(start, end);
        ends.register(keyGroup, end, sessions.address(start));
      } else {
        join(row, start, end);
      }
    } catch (MillraceException overflow) {
      if (!context.deadLetter(overflow)) {
        throw overflow;
      }
    }
  }

  private void findTouched(long start, long end) {
    touchedCount = 0;
    for (long id = sessions.latestStartingBy(end);
        id != OpenSessions.NONE && sessions.end() >= start;
        id = sessions.earlier()) {
      if (touchedCount == touched.length) {
        touched = Arrays.copyOf(touched, 2 * touchedCount);
      }
      touched[touchedCount++] = id;
      if (sessions.start() <= start) {
        break;
      }
    }
  }

  /** The earliest session that the row touches takes in the others, and the row. */
  private void join(Row row, long start, long end) {
    long earliest = touched[touchedCount - 1];
    long latestEnd = end;
    if (touchedCount > 1) {
      rehearseMerge(row);
      sessions.load(touched[0]);
      latestEnd = Math.max(end, sessions.end());
      survivor.clear().append(sessions.address(earliest));
      for (int i = touchedCount - 2; i >= 0; i--) {
        cells.merge(keyGroup, survivor.view(), sessions.address(touched[i]));
        sessions.remove(touched[i]);
      }
    }
    cells.add(keyGroup, sessions.address(earliest), row);
    sessions.load(earliest);
    sessions.widen(start, latestEnd);
  }

  /** Throws what the merge would, while the sessions are still as they were. */
  private void rehearseMerge(Row row) {
    cells.add(keyGroup, sessions.address(OpenSessions.NONE), row);
    try {
      cells.startGathering();
      for (int i = touchedCount - 1; i >= 0; i--) {
        cells.gather(keyGroup, sessions.address(touched[i]));
      }
      cells.gather(keyGroup, sessions.address(OpenSessions.NONE));
    } finally {
      cells.remove(keyGroup, sessions.address(OpenSessions.NONE));
    }
  }

  @Override
  public boolean onWatermark(long micros) {
    if (!watermarked && micros != END_OF_TIME) {
      return true;
    }
    watermarkMicros = micros;
    for (int i = 0; i < TIMERS_PER_CALL; i++) {
      // A row at the watermark is not late, and would join a session that ends there.
      if (ends.nextTime() >= micros) {
        return true;
      }
      keyGroup = ends.nextKeyGroup();
      long id = sessions.selectByAddress(keyGroup, ends.poll(), key);
      if (!sessions.load(id)) {
        continue;
      }
      if (sessions.end() < micros) {
        close(id);
      } else {
        ends.register(keyGroup, sessions.end(), sessions.address(id));
      }
    }
    return false;
  }

  private void close(long id) {
    result
        .start(3)
        .setBytes(0, key)
        .setLong(START, sessions.start())
        .setLong(END, sessions.end())
        .addAll(requireNonNull(cells.result(keyGroup, sessions.address(id))));
    cells.remove(keyGroup, sessions.address(id));
    sessions.remove(id);
    output.emit(result.finish());
  }

  /**
   * A session that ends at the watermark is still to come, and its last microsecond is before it.
   */
  @Override
  public long outputWatermark(long micros) {
    return micros == NO_WATERMARK || micros == END_OF_TIME ? micros : micros - 1;
  }
}
