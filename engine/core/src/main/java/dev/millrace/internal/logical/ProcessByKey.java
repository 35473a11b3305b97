package dev.millrace.internal.logical;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.custom.KeyedLogic;
import dev.millrace.internal.types.StructType;
import dev.millrace.streaming.TimeMode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * {@code transformWithState} and what is built on it.
 *
 * @param initial the initial state, which is read before the flow starts and so is no input
 */
public record ProcessByKey(
    KeyedRows rows,
    Optional<KeyedRows> initial,
    Code code,
    Function<KeyedLogic.Host, KeyedLogic> logic)
    implements LogicalPlan.Unary {
  /**
   * What the user declared.
   *
   * @param method the name of the API's method
   * @param outputTime the column of the results that is their event time, or -1
   */
  public record Code(String method, StructType output, TimeMode timeMode, int outputTime) {}

  public ProcessByKey {
    if (initial.isPresent() && !initial.get().key().types().equals(rows.key().types())) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.INITIAL_STATE_KEY",
          "The rows are grouped by %s, but the initial state by %s. Give both keys the same types."
              .formatted(rows.key().sql(), initial.get().key().sql()));
    }
  }

  @Override
  public LogicalPlan input() {
    return rows.plan();
  }

  @Override
  public StructType schema() {
    return code.output();
  }

  @Override
  public LogicalPlan withInputs(List<LogicalPlan> inputs) {
    return new ProcessByKey(new KeyedRows(inputs.get(0), rows.keyCount()), initial, code, logic);
  }

  @Override
  public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
    return List.of(Columns.all(input().schema()));
  }

  @Override
  public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
    return code.outputTime() < 0 ? Set.of() : Set.of(code.outputTime());
  }

  @Override
  public boolean keepsState() {
    return true;
  }
}
