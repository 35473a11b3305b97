package dev.millrace.internal.planner;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.join.JoinType;
import dev.millrace.internal.join.LookupJoin;
import dev.millrace.internal.join.TableIndex;
import dev.millrace.internal.logical.Columns;
import dev.millrace.internal.logical.Join;
import dev.millrace.internal.logical.JoinCondition;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.logical.TableJoin;
import dev.millrace.internal.lookup.OpenTables;
import dev.millrace.internal.lookup.SharedTable;
import dev.millrace.internal.lookup.TableQuery;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.stateless.Compute;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a join with a table: each task looks its rows up where they are, with no shuffle. */
final class TableJoinPlanner {
  private final Planning planning;
  private final TableJoin join;
  private final StructType stream;
  private final List<JoinCondition.Key> keys;
  private final JoinType type;

  /** The condition, with the stream as its left side. */
  private final JoinCondition condition;

  /** The columns of the table that are needed once the key is found. */
  private final List<Integer> kept;

  /** The same of the stream. */
  private final List<Integer> carried;

  private TableJoinPlanner(Planning planning, TableJoin join) {
    this.planning = planning;
    this.join = join;
    stream = join.stream().schema();
    type = join.type() == JoinType.RIGHT_OUTER ? JoinType.LEFT_OUTER : join.type();
    condition = JoinCondition.of(rewrite(join.condition(), this::streamFirst), stream.size());
    keys = condition.keys();
    Set<Integer> used =
        planning.pruning().usedColumns(join).stream().map(this::streamFirst).collect(toSet());
    Set<Integer> needed = Columns.union(used, Columns.readBy(testsOfPairs()));
    kept = Columns.slice(needed, stream.size(), Integer.MAX_VALUE).stream().sorted().toList();
    carried =
        Columns.union(
                Columns.slice(needed, 0, stream.size()),
                Set.copyOf(planning.edge(join.stream()).keyColumns()))
            .stream()
            .sorted()
            .toList();
  }

  /** {@code enclosing} is given if the join is itself a part of another join's table. */
  static Edge plan(Planning planning, TableJoin join, @Nullable OpenTables enclosing) {
    return new TableJoinPlanner(planning, join).plan(enclosing);
  }

  private Edge plan(@Nullable OpenTables enclosing) {
    StructType values =
        new StructType(kept.stream().map(join.table().schema().fields()::get).toList());
    StructType pair =
        new StructType(carried.stream().map(stream.fields()::get).toList()).concat(values);
    OpenTables tables = enclosing == null ? new OpenTables() : enclosing;
    TableQuery query =
        new TableQuery(
            name(), Planner.planTable(entries(values), planning.settings().zone(), tables), tables);
    SharedTable shared = new SharedTable(query, planning.settings().continuous());
    Function<Counter, LookupJoin.Lease> leases =
        enclosing == null
            ? shared::lease
            : malformed -> {
              TableIndex index = query.load(malformed);
              return () -> index;
            };
    Edge input =
        planning.edge(join.stream()).computed(planning.pruning().usedColumns(join.stream()));
    List<Edge.Tail> tails =
        input.tails().stream()
            .map(
                tail ->
                    new Edge.Tail(
                        tail.node().apply(new Lookup(spec(tail.chain(), pair), leases, describe())),
                        type.hasRightColumns() ? Chain.over(pair) : tail.chain()))
            .toList();
    if (!type.hasRightColumns()) {
      return new Edge(tails, join.schema(), input.updating(), input.keyColumns());
    }
    return new Edge(
            tails, pair, input.updating(), input.keyColumns().stream().map(this::inPair).toList())
        .project(Edge.picks(join.schema(), at -> inPair(streamFirst(at))), join.schema());
  }

  private record Lookup(
      LookupJoin.Spec spec, Function<Counter, LookupJoin.Lease> leases, String describe)
      implements OperatorFactory {
    @Override
    public Operator create(OperatorContext context, Output output) {
      return new LookupJoin(
          spec, () -> leases.apply(context.counter(Metric.MALFORMED_RECORDS)), context, output);
    }
  }

  /** As in Spark, a join that keeps misses tests the stream's row only once its key is found. */
  private List<Expr> testsOfPairs() {
    return type.keepsMisses(0)
        ? Stream.concat(condition.leftOnly().stream(), condition.rest().stream()).toList()
        : condition.rest();
  }

  /** The operator reads the stream's columns where the chain would pick them. */
  private LookupJoin.Spec spec(Chain chain, StructType pair) {
    List<Expr> before = new ArrayList<>();
    if (!type.keepsMisses(0)) {
      condition.leftOnly().forEach(test -> before.add(chain.overInput(test)));
    }
    List<Expr> after = testsOfPairs().stream().map(test -> rewrite(test, this::inPair)).toList();
    List<Expr> definitions = keys.stream().map(key -> chain.overInput(key.left())).toList();
    List<Expr> values =
        IntStream.range(0, keys.size())
            .<Expr>mapToObj(i -> new ColumnRef(chain.input().size() + i, definitions.get(i).type()))
            .toList();
    before.addAll(notNull(values));
    return new LookupJoin.Spec(
        type,
        new Compute(
            new Program(chain.input(), definitions, before, List.of(planning.sql().key(values))),
            "Join key"),
        after.isEmpty()
            ? Optional.empty()
            : Optional.of(
                new Compute(new Program(pair, List.of(), after, List.of()), "Join condition")),
        carried.stream().map(chain::positionOf).toList(),
        kept.size());
  }

  /** The rows of the table that can match, each as its key and its values. */
  private LogicalPlan entries(StructType values) {
    List<Expr> keyValues = keys.stream().map(JoinCondition.Key::right).toList();
    LogicalPlan rows = join.table();
    for (Expr test :
        Stream.concat(condition.rightOnly().stream(), notNull(keyValues).stream()).toList()) {
      rows = Join.filter(rows, test);
    }
    Expr key = planning.sql().key(keyValues);
    Expr row =
        new MakeRow(
            kept.stream()
                .<Expr>map(at -> new ColumnRef(at, join.table().schema().type(at)))
                .toList(),
            values);
    return new LogicalPlan.Project(
        rows, List.of(key, row), StructType.EMPTY.add("key", key.type()).add("values", values));
  }

  private List<Expr> notNull(List<Expr> keyValues) {
    return IntStream.range(0, keys.size())
        .filter(i -> !keys.get(i).nullSafe())
        .mapToObj(i -> planning.sql().call("isnotnull", keyValues.get(i)))
        .toList();
  }

  /** Where a column of the join would be if the stream were its left side. */
  private int streamFirst(int column) {
    return Math.floorMod(column - join.streamStart(), stream.size() + join.table().schema().size());
  }

  /** Where such a column is in the operator's pairs; negative if it is not kept. */
  private int inPair(int column) {
    if (column < stream.size()) {
      return carried.indexOf(column);
    }
    int at = kept.indexOf(column - stream.size());
    return at < 0 ? at : carried.size() + at;
  }

  private static Expr rewrite(Expr value, IntUnaryOperator positions) {
    return value.rewrite(
        node ->
            node instanceof ColumnRef column
                ? new ColumnRef(positions.applyAsInt(column.index()), column.type())
                : node);
  }

  private String name() {
    String names = names(join.table()).distinct().collect(joining(", "));
    return names.isEmpty() ? "constant rows" : names;
  }

  private static Stream<String> names(LogicalPlan table) {
    return table.inputsFirst().stream()
        .flatMap(
            plan -> {
              if (plan instanceof TableJoin inner) {
                return names(inner.table());
              }
              return plan instanceof LogicalPlan.TableScan scan
                  ? Stream.of("`" + scan.name() + "`")
                  : Stream.empty();
            });
  }

  private String describe() {
    String on =
        keys.stream()
            .map(
                key ->
                    ExprText.of(key.left(), stream)
                        + " = "
                        + ExprText.of(key.right(), join.table().schema()))
            .collect(joining(", "));
    return "Broadcast join (%s) with %s%s"
        .formatted(
            join.type().sql(),
            name(),
            keys.isEmpty()
                ? " (no equality: each row is compared with the whole table)"
                : " on " + on);
  }
}
