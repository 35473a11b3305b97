package dev.millrace.internal.planner;

import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.LambdaFunction;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.generator.Generate;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.json.JsonPruning;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.stateless.BatchedCall;
import dev.millrace.internal.stateless.Compute;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring filters, projections, generators and batched calls. The filters and projections
 * between the others are gathered into one {@link Program}. It is immutable.
 */
final class Chain {
  private final @Nullable Expansion before;
  private final StructType input;
  private final List<Expr> definitions;
  private final List<Expr> filters;
  private final List<Expr> columns;

  /**
   * The generator or batched call whose rows are a chain's input, and the chain that feeds it.
   *
   * @param operator takes the argument and then carried values; gives its columns and then those
   */
  private record Expansion(
      Chain chain,
      String name,
      Expr argument,
      StructType columns,
      OperatorFactory operator,
      boolean deterministic) {
    Expansion after(Chain other) {
      return new Expansion(other, name, argument, columns, operator, deterministic);
    }
  }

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
    Call call = firstBatched(expressions);
    if (call != null) {
      return call(call).project(expressions.stream().map(value -> answered(value, call)).toList());
    }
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
    Call call = firstBatched(List.of(condition));
    if ((before != null || call != null)
        && condition instanceof ShortCircuit both
        && both.kind() == ShortCircuit.Kind.AND) {
      return filter(both.left()).filter(both.right());
    }
    if (call != null) {
      return call(call).filter(answered(condition, call)).project(ColumnRef.allOf(schema()));
    }
    Expr test = overInput(condition);
    if (before != null && dependsOnlyOn(before.chain().columns.size(), test)) {
      Expansion filtered = before.after(before.chain().filter(test));
      return new Chain(filtered, input, definitions, filters, columns);
    }
    List<Expr> all = new ArrayList<>(filters);
    all.add(test);
    return new Chain(before, input, definitions, all, columns);
  }

  /** The schema is this chain's columns, then the generator's. */
  Chain generate(Generator generator, StructType schema) {
    Expr collection = generator.collection();
    Expansion expansion =
        new Expansion(
            this,
            generator.name(),
            collection,
            generator.columns(),
            new Generate(generator),
            dependsOnlyOn(Integer.MAX_VALUE, collection));
    return new Chain(expansion, schema, List.of(), List.of(), ColumnRef.allOf(schema));
  }

  /** Appends the call's result as a column. As in Spark, it is computed for every row. */
  private Chain call(Call call) {
    StructType result = StructType.EMPTY.add(call.name(), call.type());
    StructType schema = schema().concat(result);
    Expansion expansion =
        new Expansion(
            this, call.name(), call.arguments().get(0), result, new BatchedCall(call), true);
    return new Chain(expansion, schema, List.of(), List.of(), ColumnRef.allOf(schema));
  }

  /** The expression over the chain that {@link #call} gives. */
  private Expr answered(Expr expression, Call call) {
    ColumnRef result = new ColumnRef(columns.size(), call.type());
    return expression.rewrite(node -> node.equals(call) ? result : node);
  }

  private StructType schema() {
    return new StructType(
        columns.stream().map(column -> new StructType.Field("column", column.type())).toList());
  }

  /**
   * An innermost call that can be made for many rows at once. One in a lambda cannot, nor one that
   * is not deterministic, since equal calls share the result.
   */
  private static @Nullable Call firstBatched(List<Expr> expressions) {
    Set<Expr> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return firstBatched(expressions, seen);
  }

  private static @Nullable Call firstBatched(List<Expr> expressions, Set<Expr> seen) {
    for (Expr expression : expressions) {
      if (expression instanceof LambdaFunction || !seen.add(expression)) {
        continue;
      }
      Call inner = firstBatched(expression.children(), seen);
      if (inner != null) {
        return inner;
      }
      if (expression instanceof Call call
          && call.kernel().user() != null
          && call.kernel().user().batched()
          && dependsOnlyOn(Integer.MAX_VALUE, call)) {
        return call;
      }
    }
    return null;
  }

  StructType input() {
    return input;
  }

  /** Whether every row passes, and has these columns in the input as they are. */
  boolean onlyPicks(Collection<Integer> wanted) {
    return before == null
        && filters.isEmpty()
        && wanted.stream()
            .allMatch(
                at -> columns.get(at) instanceof ColumnRef column && column.index() < input.size());
  }

  /** Where the input has a column that the chain {@link #onlyPicks}. */
  int positionOf(int column) {
    return ((ColumnRef) columns.get(column)).index();
  }

  /** Whether two copies of this chain give the same rows. */
  boolean isDeterministic() {
    return Stream.concat(definitions.stream(), filters.stream())
            .allMatch(value -> dependsOnlyOn(Integer.MAX_VALUE, value))
        && (before == null || (before.chain().isDeterministic() && before.deterministic()));
  }

  /** What runs the chain, in order; {@code result} says what comes out, for {@code explain}. */
  List<OperatorFactory> operators(String result) {
    List<OperatorFactory> operators = new ArrayList<>();
    Program program = new Program(input, definitions, filters, columns);
    if (before != null) {
      CarriedValues carried = new CarriedValues(program, before.columns());
      List<Expr> needed =
          Stream.concat(Stream.of(before.argument()), carried.values().stream()).toList();
      operators.addAll(before.chain().project(needed).operators("for " + before.name()));
      operators.add(before.operator());
      program = carried.program();
    }
    if (!filters.isEmpty() || !program.outputs().equals(ColumnRef.allOf(program.input()))) {
      String action = filters.isEmpty() ? "Project " : "Filter and project ";
      operators.add(new Compute(JsonPruning.prune(program), action + result));
    }
    return operators;
  }

  Expr overInput(Expr expression) {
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
