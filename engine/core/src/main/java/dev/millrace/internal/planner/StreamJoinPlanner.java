package dev.millrace.internal.planner;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.dump.Contents;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.join.SymmetricJoin;
import dev.millrace.internal.join.TimeBounds;
import dev.millrace.internal.logical.Columns;
import dev.millrace.internal.logical.JoinCondition;
import dev.millrace.internal.logical.JoinTimes;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.logical.StreamJoin;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.stateless.Compute;
import dev.millrace.internal.types.StructType;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans a join of two streams: both are shuffled by the values that must be equal. */
final class StreamJoinPlanner {
  private final Planning planning;
  private final Expressions sql;
  private final StreamJoin join;
  private final JoinCondition condition;
  private final Optional<JoinTimes> times;
  private final TimeBounds bounds;
  private final List<JoinCondition.Key> keys;
  private final List<Side> sides;

  /**
   * @param stored the columns that are kept, in the order of their names
   */
  private record Side(int index, LogicalPlan plan, List<Integer> stored) {
    ColumnRef column(int at) {
      return new ColumnRef(at, plan.schema().type(at));
    }

    StructType storedType() {
      return new StructType(stored.stream().map(plan.schema().fields()::get).toList());
    }
  }

  private StreamJoinPlanner(Planning planning, StreamJoin join) {
    this.planning = planning;
    this.sql = planning.sql();
    this.join = join;
    int leftWidth = join.left().schema().size();
    condition = JoinCondition.of(join.condition(), leftWidth);
    times = JoinTimes.of(join, planning.eventTimes(join.left()), planning.eventTimes(join.right()));
    bounds = times.map(JoinTimes::bounds).orElse(TimeBounds.NONE);
    keys = condition.keys().stream().sorted(Comparator.comparing(this::text)).toList();
    Set<Integer> needed =
        Columns.union(planning.pruning().usedColumns(join), Columns.readBy(condition.rest()));
    sides =
        List.of(
            side(0, join.left(), Columns.slice(needed, 0, leftWidth)),
            side(1, join.right(), Columns.slice(needed, leftWidth, Integer.MAX_VALUE)));
  }

  static Edge plan(Planning planning, StreamJoin join) {
    return new StreamJoinPlanner(planning, join).plan();
  }

  private static Side side(int index, LogicalPlan plan, Set<Integer> needed) {
    return new Side(
        index,
        plan,
        needed.stream().sorted().sorted(Comparator.comparing(plan.schema()::name)).toList());
  }

  private Edge plan() {
    check();
    StructType pair =
        StructType.EMPTY
            .add("left", sides.get(0).storedType())
            .add("right", sides.get(1).storedType());
    List<Expr> columns = sides.stream().flatMap(side -> unpack(side, pair)).toList();
    List<Expr> filters =
        condition.rest().stream()
            .map(
                part ->
                    part.rewrite(
                        node ->
                            node instanceof ColumnRef column ? columns.get(column.index()) : node))
            .toList();
    Optional<Duration> ttl = planning.conf().stateTtl();
    SymmetricJoin.Spec spec =
        new SymmetricJoin.Spec(
            join.type(),
            bounds,
            new Compute(new Program(pair, List.of(), filters, List.of()), "Join condition"),
            ttl);
    String on =
        keys.isEmpty() ? "" : keys.stream().map(this::text).collect(joining(", ", " on ", ""));
    String layout =
        "%s join of %s and %s by %s within %s"
            .formatted(
                join.type().sql(),
                StateNames.sources(join.left()),
                StateNames.sources(join.right()),
                keys.stream().map(key -> key.left().type().sql()).toList(),
                describeBounds());
    OperatorFactory operator =
        planning
            .states()
            .stateful(
                new StateNames.Stored(
                    "join" + on,
                    "symmetricHashJoin",
                    layout,
                    sides.stream()
                        .flatMap(
                            side ->
                                StateNames.columns(
                                    pair.name(side.index()), side.plan().schema(), side.stored())
                                    .stream())
                        .toList(),
                    SymmetricJoin.rewriter(),
                    bounds.freesBoth() || ttl.isPresent(),
                    contents()),
                join,
                "Join (%s)%s, right time less left time: %s"
                    .formatted(join.type().sql(), on, describeBounds()),
                (context, output) -> new SymmetricJoin(spec, context, output));
    StageGraph.Node joined =
        planning
            .graph()
            .shuffle(
                sides.stream().map(this::feeders).toList(),
                operator,
                keys.isEmpty() ? 1 : planning.settings().shufflePartitions());
    return Edge.appending(joined, pair)
        .project(columns.subList(0, join.schema().size()), join.schema());
  }

  private Contents contents() {
    Contents contents =
        Contents.of(
            Contents.Kind.JOIN,
            StructType.of(
                keys.stream().map(key -> ExprText.of(key.left(), join.left().schema())).toList(),
                keys.stream().map(key -> key.left().type()).toList()));
    for (Side side : sides) {
      String name = side.index() == 0 ? "left" : "right";
      contents.with(name, side.storedType());
      if (join.type().keepsMisses(side.index())) {
        contents.with(name + " misses", "true");
      }
    }
    return contents;
  }

  private void check() {
    if (keys.isEmpty() && !bounds.freesBoth()) {
      throw new AnalysisException(
          "UNSUPPORTED_OPERATION.STREAM_JOIN_WITHOUT_EQUALITY",
          "A join of two streams would compare every row with every other for ever. Add an equality of a left and a right column to its condition.");
    }
    for (Side side : sides) {
      if (join.type().keepsMisses(side.index()) && !bounds.frees(side.index())) {
        throw new AnalysisException(
            "UNSUPPORTED_OPERATION.STREAM_JOIN_WITHOUT_TIME_BOUND",
            "A %s join of two streams must know when a row can no longer be matched. Give both sides a watermark, and join on equal windows or bound the event times, as in `b.time BETWEEN a.time AND a.time + INTERVAL 5 MINUTES`."
                .formatted(join.type().sql()));
      }
    }
  }

  private List<StageGraph.Node> feeders(Side side) {
    boolean left = side.index() == 0;
    List<Expr> values = keys.stream().map(key -> left ? key.left() : key.right()).toList();
    List<Expr> tests = new ArrayList<>(left ? condition.leftOnly() : condition.rightOnly());
    IntStream.range(0, keys.size())
        .filter(i -> !keys.get(i).nullSafe())
        .forEach(i -> tests.add(sql.call("isnotnull", values.get(i))));
    Expr time =
        times
            .map(
                both ->
                    EventTime.micros(
                        sql, side.column(left ? both.leftColumn() : both.rightColumn())))
            .orElse(Literal.of(null, BIGINT));
    tests.add(times.isPresent() ? sql.call("isnotnull", time) : Literal.of(true, BOOLEAN));
    Expr canMatch = ShortCircuit.of(ShortCircuit.Kind.AND, tests);

    Edge input = planning.edge(side.plan()).requireAppending("a join");
    if (!join.type().keepsMisses(side.index())) {
      input = input.filter(canMatch);
    }
    Expr stored =
        new MakeRow(side.stored().stream().<Expr>map(side::column).toList(), side.storedType());
    Expr key = sql.key(values);
    StructType shuffled =
        StructType.EMPTY
            .add("key", key.type())
            .add("canMatch", BOOLEAN)
            .add("time", BIGINT)
            .add("row", stored.type());
    return input.project(List.of(key, canMatch, time, stored), shuffled).compile();
  }

  /** The side's columns, from a row of the operator; NULL for those that nothing reads. */
  private static Stream<Expr> unpack(Side side, StructType pair) {
    Expr struct = new ColumnRef(side.index(), pair.type(side.index()));
    return IntStream.range(0, side.plan().schema().size())
        .mapToObj(
            at ->
                side.stored().contains(at)
                    ? new GetField(struct, side.stored().indexOf(at))
                    : Literal.of(null, side.column(at).type()));
  }

  private String text(JoinCondition.Key key) {
    return ExprText.of(key.left(), join.left().schema())
        + " = "
        + ExprText.of(key.right(), join.right().schema());
  }

  private String describeBounds() {
    return (bounds.frees(1) ? seconds(bounds.leastMicros()) : "any")
        + " to "
        + (bounds.frees(0) ? seconds(bounds.mostMicros()) : "any");
  }

  private static String seconds(long micros) {
    return BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString() + " s";
  }
}
