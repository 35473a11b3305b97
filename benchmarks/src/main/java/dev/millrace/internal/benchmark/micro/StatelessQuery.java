package dev.millrace.internal.benchmark.micro;

import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.physical.Step;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.state.KeyedState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one operator that the planner makes of a stateless query, fed without a task around it. */
final class StatelessQuery implements OperatorContext {
  private final Replay input;
  private final Operator operator;
  private final Origin origin = new Origin();
  private long position;
  private @Nullable Row result;

  StatelessQuery(Replay input, String sql) {
    this.input = input;
    Step.Apply step =
        (Step.Apply)
            input.plan(sql, new CountingSink(), Map.of(), null).stages().get(0).steps().get(0);
    if (!(step.next().get(0) instanceof Step.Write)) {
      throw new IllegalStateException("The query is more than one operator: " + sql);
    }
    this.operator = step.operator().create(this, row -> result = row);
  }

  /** Feeds the next row, and returns the latest result. */
  @Nullable Row next() {
    operator.onRow(0, input.row(position++));
    return result;
  }

  @Override
  public KeyedState state() {
    throw new IllegalStateException("The query is stateless");
  }

  @Override
  public Counter counter(Metric metric) {
    return new Counter();
  }

  @Override
  public Origin origin() {
    return origin;
  }

  @Override
  public long nowMicros() {
    return 0;
  }
}
