package dev.millrace.internal.planner;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.generator.Generate;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.json.JsonPruning;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.stateless.Compute;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring filters, projections and generators. Those between two generators are gathered into
 * one {@link Program}. It is immutable.
 */
final class Chain {
  private final @Nullable Expansion before;
  private final StructType input;
  private final List<Expr> definitions;
  private final List<Expr> filters;
  private final List<Expr> columns;

  /** The generator whose rows are a chain's input, and the chain that feeds it. */
  private record Expansion(Chain chain, Generator generator) {}

  private Chain(
      @Nullable Expansion before,
      StructType input,
      List<Expr> definitions,
      List<Expr> filters,
      List<Expr> columns) {
    this.before = before;
    this.input = input;
    this.definitions = definitions;
    this.filters = filters;
    this.columns = columns;
  }

  static Chain over(StructType input) {
    return new Chain(null, input, List.of(), List.of(), ColumnRef.allOf(input));
  }

  /** Each computed column becomes a definition, so that nested selects never copy expressions. */
  Chain project(List<Expr> expressions) {
    List<Expr> defined = new ArrayList<>(definitions);
    List<Expr> projected = new ArrayList<>();
    for (Expr expression : expressions) {
      Expr value = overInput(expression);
      if (value instanceof ColumnRef || value instanceof Literal) {
        projected.add(value);
      } else {
        projected.add(new ColumnRef(input.size() + defined.size(), value.type()));
        defined.add(value);
      }
    }
    return new Chain(before, input, defined, filters, projected);
  }

  /** The parts of the condition that need no generated column are tested before the generator. */
  Chain filter(Expr condition) {
    if (before != null
        && condition instanceof ShortCircuit both
        && both.kind() == ShortCircuit.Kind.AND) {
      return filter(both.left()).filter(both.right());
    }
    Expr test = overInput(condition);
    if (before != null && dependsOnlyOn(before.chain().columns.size(), test)) {
      Expansion filtered = new Expansion(before.chain().filter(test), before.generator());
      return new Chain(filtered, input, definitions, filters, columns);
    }
    List<Expr> all = new ArrayList<>(filters);
    all.add(test);
    return new Chain(before, input, definitions, all, columns);
  }

  /** The schema is this chain's columns, then the generator's. */
  Chain generate(Generator generator, StructType schema) {
    return new Chain(
        new Expansion(this, generator), schema, List.of(), List.of(), ColumnRef.allOf(schema));
  }

  /** Whether two copies of this chain give the same rows. */
  boolean isDeterministic() {
    return Stream.concat(definitions.stream(), filters.stream())
            .allMatch(value -> dependsOnlyOn(Integer.MAX_VALUE, value))
        && (before == null
            || (before.chain().isDeterministic()
                && dependsOnlyOn(Integer.MAX_VALUE, before.generator().collection())));
  }

  /** What runs the chain, in order; {@code result} says what comes out, for {@code explain}. */
  List<OperatorFactory> operators(String result) {
    List<OperatorFactory> operators = new ArrayList<>();
    Program program = new Program(input, definitions, filters, columns);
    if (before != null) {
      Generator generator = before.generator();
      CarriedValues carried = new CarriedValues(program, generator.columns());
      List<Expr> needed =
          Stream.concat(Stream.of(generator.collection()), carried.values().stream()).toList();
      operators.addAll(before.chain().project(needed).operators("for " + generator.name()));
      operators.add(new Generate(generator));
      program = carried.program();
    }
    if (!filters.isEmpty() || !program.outputs().equals(ColumnRef.allOf(program.input()))) {
      String action = filters.isEmpty() ? "Project " : "Filter and project ";
      operators.add(new Compute(JsonPruning.prune(program), action + result));
    }
    return operators;
  }

  private Expr overInput(Expr expression) {
    return expression.rewrite(
        node -> node instanceof ColumnRef column ? columns.get(column.index()) : node);
  }

  /** Whether the first {@code width} columns settle the value. */
  private static boolean dependsOnlyOn(int width, Expr value) {
    List<Expr> nodes = new ArrayList<>();
    value.walk(nodes::add);
    return nodes.stream()
        .allMatch(
            node ->
                node instanceof ColumnRef column ? column.index() < width : node.deterministic());
  }
}
