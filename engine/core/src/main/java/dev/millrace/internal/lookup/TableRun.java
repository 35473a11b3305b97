package dev.millrace.internal.lookup;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.checkpoint.CheckpointStore;
import dev.millrace.internal.checkpoint.TaskState;
import dev.millrace.internal.io.TableSource;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.physical.Stage;
import dev.millrace.internal.physical.Step;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyedState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes finite input through the operators of some stages, by plain calls on one thread. */
final class TableRun implements AutoCloseable {
  private final Counter malformedRecords;
  private final Output result;
  private final long nowMicros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  private final Map<Integer, Operator> heads = new HashMap<>();

  /** Each before those that it feeds. */
  private final Deque<Operator> operators = new ArrayDeque<>();

  private final List<TaskState> states = new ArrayList<>();
  private final CheckpointStore store = CheckpointStore.open(null);

  TableRun(Counter malformedRecords, Output result) {
    this.malformedRecords = malformedRecords;
    this.result = result;
  }

  void run(List<Stage> stages, OpenTables tables) {
    Deque<Runnable> readings = new ArrayDeque<>();
    for (int id = stages.size() - 1; id >= 0; id--) {
      if (stages.get(id) instanceof Stage.Reading reading) {
        Output rows = build(reading.steps());
        // The only other source is the one row of a SELECT without FROM.
        readings.push(
            reading.source() instanceof TableSource source
                ? () -> tables.read(source.table(), malformedRecords, rows)
                : () -> rows.emit(new RowWriter().start(0).finish()));
      } else {
        heads.put(id, create(((Stage.Shuffled) stages.get(id)).head()));
      }
    }
    readings.forEach(Runnable::run);
    for (Operator operator : operators) {
      do {
        operator.flush();
      } while (!operator.onWatermark(Operator.END_OF_TIME));
    }
  }

  private Output build(List<Step> steps) {
    List<Output> outputs = steps.stream().map(this::build).toList();
    return outputs.size() == 1
        ? outputs.get(0)
        : row -> outputs.forEach(output -> output.emit(row));
  }

  private Output build(Step step) {
    if (step instanceof Step.Apply apply) {
      Operator operator = create(apply);
      return row -> operator.onRow(0, row);
    }
    if (!(step instanceof Step.Shuffle shuffle)) {
      return build(step.next()); // A watermark: no row of a table is late.
    }
    if (shuffle.stage() == TableQuery.RESULT) {
      return result;
    }
    Operator head = requireNonNull(heads.get(shuffle.stage()));
    return row -> head.onRow(shuffle.input(), row);
  }

  private Operator create(Step.Apply step) {
    Output next = build(step.next());
    Operator operator = step.operator().create(new Context(), next);
    operators.push(operator);
    return operator;
  }

  @Override
  public void close() {
    try (store) {
      operators.forEach(Operator::close);
    } finally {
      states.forEach(TaskState::close);
    }
  }

  private final class Context implements OperatorContext {
    private final Origin origin = new Origin();
    private final Counter unreported = new Counter();
    private @Nullable TaskState state;

    @Override
    public KeyedState state() {
      if (state == null) {
        state = store.openState("table", 0, 1);
        states.add(state);
      }
      return state;
    }

    @Override
    public Counter counter(Metric metric) {
      return metric == Metric.MALFORMED_RECORDS ? malformedRecords : unreported;
    }

    @Override
    public Origin origin() {
      return origin;
    }

    @Override
    public long nowMicros() {
      return nowMicros;
    }
  }
}
