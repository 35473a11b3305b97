package dev.millrace.internal.rolling;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.IdleKeys;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.FieldMover;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.TimerQueue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives each row the aggregates of its frames, which share a key and an order: at once, from the
 * rows that have arrived, or when the watermark has passed it.
 *
 * <p>An input row is its key, its time, its tie, the columns to pass on as a struct, and a struct
 * of parts for each frame. An output row is those columns, then the parts of all frames.
 */
public final class RollingAggregate implements Operator {
  /** The table, and the group of fields, of the rows that wait. A frame's group is its text. */
  public static final String WAITING = "waiting";

  private static final int TIME = 1;
  private static final int TIE = 2;
  private static final int COLUMNS = 3;
  private static final int FIRST_FRAME = 4;
  private static final int STEPS_PER_CALL = 256;

  /** A frame and the parts of its aggregates. */
  public record Framed(Frame frame, List<Part> parts) {}

  /**
   * The operator as planned.
   *
   * @param unitMicros the length of one unit of a row's time; 0 if the watermark says nothing of it
   * @param waits whether a row is held until the watermark has passed it, or the input has ended
   */
  public record Spec(
      List<Framed> frames,
      List<TieOrder.Key> ties,
      long unitMicros,
      boolean waits,
      Optional<Duration> ttl) {}

  private final Spec spec;
  private final OperatorContext context;
  private final Output output;
  private final FrameState[] frames;
  private final RowTree waiting;
  private final TimerQueue releases;
  private final IdleKeys idleKeys;
  private final Counter updates;
  private final Bytes key = new Bytes();
  private final Bytes tie = new Bytes();
  private final BytesBuilder releasedTie = new BytesBuilder();
  private final Row member = new Row();
  private final RowWriter answer = new RowWriter();

  /** In units of the rows' time. */
  private long watermark = NO_WATERMARK;

  public RollingAggregate(Spec spec, OperatorContext context, Output output) {
    this.spec = spec;
    this.context = context;
    this.output = output;
    TieOrder ties = new TieOrder(spec.ties());
    this.frames =
        spec.frames().stream()
            .map(framed -> new FrameState(framed.frame(), framed.parts(), ties, context))
            .toArray(FrameState[]::new);
    this.waiting = new RowTree(context.state().table(WAITING), List.of(), ties);
    this.releases = context.state().timers("releases");
    this.idleKeys = new IdleKeys(spec.ttl(), context, this::forget);
    this.updates = context.counter(Metric.STATE_ROWS_UPDATED);
  }

  public static StateRewriter rewriter() {
    return (group, origins) ->
        group.equals(WAITING)
            ? Map.of(WAITING, TreeNode.rewrite(new FieldMover(origins), false))
            : FrameState.rewrites(group, origins);
  }

  @Override
  public void onRow(int input, Row row) {
    if (row.isNull(TIME)) {
      answer.start(1).copy(0, row, COLUMNS);
      for (int i = 0; i < frames.length; i++) {
        frames[i].answerAlone(row.getRow(FIRST_FRAME + i, member), answer);
      }
      output.emit(answer.finish());
      return;
    }
    long time = row.getLong(TIME);
    if (time < watermark) {
      context.dropLate(time * spec.unitMicros());
      return;
    }
    int keyGroup = KeyGroups.of(row.getBytes(0, key));
    row.getBytes(TIE, tie);
    idleKeys.touch(keyGroup, key);
    if (spec.waits()) {
      waiting.of(keyGroup, key).add(time, tie, row.getRow(COLUMNS, member));
      releases.register(keyGroup, time, key);
    } else if (!answerAtOnce(keyGroup, time, row)) {
      return;
    }
    for (int i = 0; i < frames.length; i++) {
      frames[i].add(
          keyGroup, key, time, tie, row.getRow(FIRST_FRAME + i, member), spec.unitMicros() > 0);
    }
    updates.increment();
  }

  /** Comes before the row is stored, so that a row that overflows a sum changes nothing. */
  private boolean answerAtOnce(int keyGroup, long time, Row row) {
    answer.start(1).copy(0, row, COLUMNS);
    try {
      for (int i = 0; i < frames.length; i++) {
        frames[i].answerNew(keyGroup, key, time, tie, row.getRow(FIRST_FRAME + i, member), answer);
      }
    } catch (MillraceException fault) {
      report(fault);
      return false;
    }
    output.emit(answer.finish());
    return true;
  }

  @Override
  public boolean onWatermark(long micros) {
    // The end of a finite input frees no frame: the next run goes on from this state.
    boolean end = micros == END_OF_TIME;
    if (micros == NO_WATERMARK || (spec.unitMicros() == 0 && !end)) {
      return true;
    }
    if (!end) {
      watermark = Math.floorDiv(micros, spec.unitMicros());
    }
    int steps = 0;
    while (releases.nextTime() < (end ? END_OF_TIME : watermark)) {
      if (steps++ == STEPS_PER_CALL) {
        return false;
      }
      releaseNext();
    }
    for (FrameState frame : frames) {
      while (frame.expireNext(watermark)) {
        if (++steps >= STEPS_PER_CALL) {
          return false;
        }
      }
    }
    return true;
  }

  /** Rows of one key and time share a timer, which is set again until the last has left. */
  private void releaseNext() {
    long time = releases.nextTime();
    int keyGroup = releases.nextKeyGroup();
    Bytes due = releases.poll();
    idleKeys.touch(keyGroup, due);
    TreeNode leaf = waiting.of(keyGroup, due).firstLeaf();
    answer.start(1).setRow(0, requireNonNull(leaf.parts(0)));
    Bytes itsTie = releasedTie.clear().append(leaf.firstTie(0)).view();
    long peers = waiting.rankAfter(time, itsTie);
    waiting.removeFirst(1);
    if (waiting.timeAt(0, END_OF_TIME) == time) {
      releases.register(keyGroup, time, due);
    }
    try {
      for (FrameState frame : frames) {
        frame.answerStored(keyGroup, due, time, itsTie, peers, answer);
      }
    } catch (MillraceException fault) {
      report(fault);
      return;
    }
    output.emit(answer.finish());
  }

  private void report(MillraceException fault) {
    if (!context.deadLetter(fault)) {
      throw fault;
    }
  }

  /** A key whose rows still wait is not idle; its time to live starts again as they leave. */
  private void forget(int keyGroup, Bytes idle) {
    if (waiting.of(keyGroup, idle).firstLeaf().size() > 0) {

      return;
    }
    for (FrameState frame : frames) {
      frame.remove(keyGroup, idle);
    }
  }

  /** Rows of the unit that the watermark is in may still be written. */
  @Override
  public long outputWatermark(long micros) {
    if (spec.waits() && spec.unitMicros() == 0 && micros != END_OF_TIME) {
      // Every row is still held, whatever other times it carries.
      return NO_WATERMARK;
    }
    return spec.unitMicros() == 0 || watermark == NO_WATERMARK
        ? micros
        : watermark * spec.unitMicros();
  }

  @Override
  public long nextTimerMicros() {
    return idleKeys.nextTimerMicros();
  }

  @Override
  public void onTimer(long nowMicros) {
    idleKeys.onTimer(nowMicros);
  }
}
