package dev.millrace.internal.planner;

import dev.millrace.internal.dump.Contents;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.operator.StateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;

/**
 * Names the state of a flow's operators by what it means, so that an edit elsewhere in the query
 * leaves a name as it is. Operators that mean the same are told apart by their sources, then by
 * their layouts, and only then by their order.
 */
final class StateNames {
  private final List<Stateful> operators = new ArrayList<>();

  /**
   * What an operator stores; see {@link StateSpec}.
   *
   * @param meaning the kind of operator and its keys, such as {@code aggregate by card}
   */
  record Stored(
      String meaning, String operatorName, String layout, boolean bounded, Contents contents) {}

  OperatorFactory stateful(
      Stored stored,
      LogicalPlan input,
      String description,
      BiFunction<OperatorContext, Output, Operator> create) {
    Set<String> sources = new TreeSet<>();
    for (LogicalPlan plan : input.inputsFirst()) {
      if (plan instanceof LogicalPlan.Scan scan) {
        sources.add(scan.name());
      } else if (plan instanceof LogicalPlan.TableScan scan) {
        sources.add(scan.name());
      }
    }
    Stateful operator = new Stateful(stored, String.join(", ", sources), description, create);
    operators.add(operator);
    return operator;
  }

  private String nameOf(Stateful operator) {
    List<Stateful> alike = operators;
    String name = "";
    for (int detail = 0; detail < operator.details.size(); detail++) {
      int at = detail;
      name += operator.details.get(at);
      alike =
          alike.stream()
              .filter(other -> other.details.get(at).equals(operator.details.get(at)))
              .toList();
      if (alike.size() == 1) {
        return name;
      }
    }
    return name + " #" + (alike.indexOf(operator) + 1);
  }

  private final class Stateful implements OperatorFactory {
    private final Stored stored;
    private final List<String> details;
    private final String description;
    private final BiFunction<OperatorContext, Output, Operator> create;

    Stateful(
        Stored stored,
        String sources,
        String description,
        BiFunction<OperatorContext, Output, Operator> create) {
      this.stored = stored;
      this.details = List.of(stored.meaning(), " from " + sources, " holding " + stored.layout());
      this.description = description;
      this.create = create;
    }

    @Override
    public Operator create(OperatorContext context, Output output) {
      return create.apply(context, output);
    }

    @Override
    public String describe() {
      return description;
    }

    @Override
    public Optional<StateSpec> state() {
      return Optional.of(
          new StateSpec(
              nameOf(this),
              stored.operatorName(),
              stored.layout(),
              stored.bounded(),
              stored.contents().facts()));
    }
  }
}
