package dev.millrace.internal.custom;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.operator.IdleKeys;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroupRange;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.TimerQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Runs users' code for each row and each timer of a key. A row in is the key, the row as a struct,
 * and with event-time timers its time in microseconds.
 */
public final class KeyedProcess implements Operator, KeyedLogic.Host {
  private static final int TIMERS_PER_CALL = 256;

  /** Reads the initial state, as rows of a key and a struct. */
  public interface InitialRows {
    void read(OperatorContext context, Output into);
  }

  /**
   * What the planner settles.
   *
   * @param keyOrder for each key that the user named, where it is in the stored key
   * @param eventTime whether timers follow the watermark, and not the clock
   * @param outputTime the column of the results that later steps take as event time, or -1
   */
  public record Spec(
      Function<KeyedLogic.Host, KeyedLogic> logic,
      List<Integer> keyOrder,
      boolean eventTime,
      int outputTime,
      InitialRows initialRows,
      Optional<Duration> ttl) {}

  private final Spec spec;
  private final OperatorContext context;
  private final Output output;
  private final Variables variables;
  private final KeyTimers timers;
  private final IdleKeys idleKeys;
  private final KeyedLogic logic;
  private final Bytes keyBytes = new Bytes();
  private final Row key = new Row();
  private final int[] keyOrder;
  private final RowWriter orderedKey = new RowWriter();
  private final Row fields = new Row();
  private long watermarkMicros = NO_WATERMARK;
  private long passedOnMicros = NO_WATERMARK;

  public KeyedProcess(Spec spec, OperatorContext context, Output output) {
    this.spec = spec;
    this.context = context;
    this.output = output;
    this.keyOrder = spec.keyOrder().stream().mapToInt(Integer::intValue).toArray();
    this.variables = new Variables(context);
    this.timers = new KeyTimers(variables, context.state().timers("timers"));
    this.idleKeys = new IdleKeys(spec.ttl(), context, this::forget);
    this.logic = spec.logic().apply(this);
    try {
      loadInitialState();
    } catch (RuntimeException fault) {
      logic.close();
      throw fault;
    }
  }

  @Override
  public void onRow(int input, Row row) {
    if (spec.eventTime() && !row.isNull(2) && row.getLong(2) < watermarkMicros) {
      context.dropLate(row.getLong(2));
      return;
    }
    select(row);
    long changesBefore = variables.changes();
    Iterator<Row> results;
    try {
      results = logic.onRow(selectedKey(), row.getRow(1, fields));
    } catch (RuntimeException fault) {
      // An AnalysisException is a mistake in the code, which every row would meet.
      if (variables.changes() == changesBefore
          && !(fault instanceof AnalysisException)
          && context.deadLetter(fault)) {
        return;
      }
      throw fault;
    }
    emit(results);
  }

  @Override
  public boolean onWatermark(long newMicros) {
    watermarkMicros = newMicros;
    if (spec.eventTime()) {
      if (newMicros == END_OF_TIME) {
        timers.ignoreNewOnes();
      }
      fire(newMicros);
      if (isDue(newMicros)) {
        return false;
      }
    }
    passedOnMicros = newMicros;
    return true;
  }

  @Override
  public long nextTimerMicros() {
    long cleanUp = Math.min(variables.nextExpiryMicros(), idleKeys.nextTimerMicros());
    if (spec.eventTime()) {
      // A row may set a timer that the watermark has already passed.
      return isDue(watermarkMicros) ? context.nowMicros() : cleanUp;
    }
    return Math.min(cleanUp, timers.nextMicros());
  }

  @Override
  public void onTimer(long nowMicros) {
    fire(spec.eventTime() ? watermarkMicros : nowMicros);
    variables.expire(nowMicros);
    idleKeys.onTimer(nowMicros);
  }

  @Override
  public void close() {
    logic.close();
  }

  @Override
  public Variables variables() {
    return variables;
  }

  @Override
  public KeyTimers timers() {
    return timers;
  }

  @Override
  public long nowMicros() {
    return context.nowMicros();
  }

  @Override
  public long watermarkMicros() {
    return watermarkMicros;
  }

  /**
   * Each key group is marked, so that a restart at any parallelism knows that it is not the first.
   */
  private void loadInitialState() {
    TimerQueue marks = context.state().timers("started key groups");
    if (marks.size() > 0) {
      return;
    }
    KeyGroupRange owned = context.state().keyGroups();
    for (int group = owned.first(); group < owned.end(); group++) {
      marks.register(group, 0, Entry.HEAD);
    }
    spec.initialRows()
        .read(
            context,
            row -> {
              int group = KeyGroups.of(row.getBytes(0, keyBytes));
              if (group >= owned.first() && group < owned.end()) {
                select(row);
                logic.onInitialRow(selectedKey(), row.getRow(1, fields));
              }
            });
  }

  private void select(Row row) {
    variables.select(row.getBytes(0, keyBytes));
    idleKeys.touch(variables.keyGroup(), keyBytes);
  }

  private Row selectedKey() {
    return orderedKey.start(0).addAll(key.wrap(variables.key()), keyOrder).finish();
  }

  private void forget(int keyGroup, Bytes idleKey) {
    variables.select(idleKey);
    for (Variable variable : logic.variables()) {
      variables.clear(variable);
    }
  }

  private boolean isDue(long limitMicros) {
    return timers.nextMicros() != TimerQueue.NONE && timers.nextMicros() <= limitMicros;
  }

  private void fire(long limitMicros) {
    for (int i = 0; i < TIMERS_PER_CALL && isDue(limitMicros); i++) {
      long millis = timers.poll();
      // What the timer's code stores must be freed too.
      idleKeys.touch(variables.keyGroup(), keyBytes.wrap(variables.key()));
      emit(logic.onTimer(selectedKey(), millis));
    }
  }

  private void emit(Iterator<Row> results) {
    int time = spec.outputTime();
    while (results.hasNext()) {
      Row result = results.next();
      if (time >= 0 && !result.isNull(time) && result.getLong(time) < passedOnMicros) {
        throw new MillraceException(
            "EMITTING_ROWS_OLDER_THAN_WATERMARK_NOT_ALLOWED",
            "The processor gave a row with the event time %s, which is before the watermark %s. Give it the time of the row or the timer that caused it."
                .formatted(
                    Instant.EPOCH.plus(result.getLong(time), ChronoUnit.MICROS),
                    Instant.EPOCH.plus(passedOnMicros, ChronoUnit.MICROS)));
      }
      output.emit(result);
    }
  }
}
