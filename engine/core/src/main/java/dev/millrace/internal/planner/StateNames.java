package dev.millrace.internal.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.internal.checkpoint.StateLayout;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.dump.Contents;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.operator.StateSpec;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Names the state of a flow's operators by what it means, so that an edit elsewhere in the query
 * leaves a name as it is. Operators that mean the same are told apart by their sources, then by
 * their layouts, and only then by their order. A restart finds stored state by its {@link
 * StateLayout}.
 */
final class StateNames {
  private final List<Stateful> operators = new ArrayList<>();

  /**
   * What an operator stores; see {@link StateSpec}.
   *
   * @param meaning the kind of operator and its keys, such as {@code aggregate by card}
   */
  record Stored(
      String meaning,
      String operatorName,
      String layout,
      List<StateLayout.Field> fields,
      StateRewriter rewriter,
      boolean bounded,
      Contents contents) {
    Stored(String meaning, String operatorName, String layout, boolean bounded, Contents contents) {
      this(meaning, operatorName, layout, List.of(), StateRewriter.NONE, bounded, contents);
    }
  }

  OperatorFactory stateful(
      Stored stored,
      LogicalPlan input,
      String description,
      BiFunction<OperatorContext, Output, Operator> create) {
    StateLayout layout =
        new StateLayout(
            stored.meaning(), sources(input), lineage(input), stored.layout(), stored.fields());
    Stateful operator = new Stateful(stored, layout, description, create);
    operators.add(operator);
    return operator;
  }

  /** The columns at these positions, as a checkpoint records them. */
  static List<StateLayout.Field> columns(String group, StructType schema, List<Integer> positions) {
    StructType distinct = ExprText.withDistinctNames(schema);
    return positions.stream()
        .map(
            at ->
                new StateLayout.Field(
                    group, distinct.name(at), List.of(distinct.type(at).sql()), false))
        .toList();
  }

  /** The streams that a relation reads, or else its static tables. */
  static List<String> sources(LogicalPlan input) {
    Set<String> streams = new TreeSet<>();
    Set<String> tables = new TreeSet<>();
    for (LogicalPlan plan : input.inputsFirst()) {
      if (plan instanceof LogicalPlan.Scan scan) {
        streams.add(scan.name());
      } else if (plan instanceof LogicalPlan.TableScan scan) {
        tables.add(scan.name());
      }
    }
    return List.copyOf(streams.isEmpty() ? tables : streams);
  }

  /** A digest, so that the literals of a query stay out of its checkpoints. */
  private static String lineage(LogicalPlan input) {
    String steps =
        input.inputsFirst().stream().flatMap(StateNames::spell).sorted().collect(joining("\n"));
    return UUID.nameUUIDFromBytes(steps.getBytes(UTF_8)).toString();
  }

  private static Stream<String> spell(LogicalPlan plan) {
    if (plan instanceof LogicalPlan.Filter filter) {
      return Stream.of("WHERE " + ExprText.of(filter.condition(), filter.input().schema()));
    }
    if (plan instanceof LogicalPlan.Project project) {
      return IntStream.range(0, project.schema().size())
          .mapToObj(
              at ->
                  ExprText.of(project.expressions().get(at), project.input().schema())
                      + " AS "
                      + project.schema().name(at));
    }
    if (plan instanceof LogicalPlan.TableScan scan) {
      return Stream.of("TABLE " + scan.name());
    }
    return Stream.of(plan.getClass().getSimpleName());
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
    private final StateLayout layout;
    private final List<String> details;
    private final String description;
    private final BiFunction<OperatorContext, Output, Operator> create;

    Stateful(
        Stored stored,
        StateLayout layout,
        String description,
        BiFunction<OperatorContext, Output, Operator> create) {
      this.stored = stored;
      this.layout = layout;
      this.details =
          List.of(
              stored.meaning(),
              " from " + String.join(", ", layout.sources()),
              " holding " + stored.layout());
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
              layout,
              stored.rewriter(),
              stored.bounded(),
              stored.contents().facts()));
    }
  }
}
