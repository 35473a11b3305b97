package dev.millrace.internal.planner;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.aggregate.Cells;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.dump.Contents;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.logical.AssignWindows;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.window.WindowFunctions;
import dev.millrace.internal.window.WindowGrid;
import dev.millrace.internal.window.WindowSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans {@code window()}, and the aggregates that have a window or an event time as a key. */
final class WindowPlanner {
  private final Planning planning;
  private final Expressions sql;
  private final LogicalPlan.Aggregate aggregate;

  /** Set if the operator finds each row's windows itself, so that no row is repeated for them. */
  private final @Nullable AssignWindows windows;

  private final List<Expr> keys;
  private final Set<Integer> eventTimeKeys;

  private WindowPlanner(Planning planning, LogicalPlan.Aggregate aggregate) {
    this.planning = planning;
    this.sql = planning.sql();
    this.aggregate = aggregate;
    this.eventTimeKeys = planning.eventTimes(aggregate);
    this.keys = new ArrayList<>(aggregate.keys());
    this.windows =
        aggregate.input() instanceof AssignWindows assigned && isOnlyAKey(assigned.window())
            ? assigned
            : null;
    if (windows != null) {
      keys.remove(windows.window());
    }
  }

  static Edge assign(Planning planning, AssignWindows windows) {
    Expressions sql = planning.sql();
    Edge input = planning.edge(windows.input());
    if (windows.grid().overlaps()) {
      Expr all = WindowFunctions.all(sql, windows.time(), windows.grid());
      StructType column = StructType.EMPTY.add("window", windows.window().type());
      return input.generate(
          new Generator("window", all, false, false, false, column), windows.schema());
    }
    List<Expr> columns = new ArrayList<>(ColumnRef.allOf(input.schema()));
    columns.add(WindowFunctions.only(sql, windows.time(), windows.grid()));
    return input.filter(sql.call("isnotnull", windows.time())).project(columns, windows.schema());
  }

  /** Leaves an aggregate that has no key of time to the {@link AggregatePlanner}. */
  static Edge aggregate(Planning planning, LogicalPlan.Aggregate aggregate) {
    WindowPlanner planner = new WindowPlanner(planning, aggregate);
    return planner.windows == null && planner.eventTimeKeys.isEmpty()
        ? AggregatePlanner.plan(planning, aggregate)
        : planner.plan();
  }

  private boolean isOnlyAKey(ColumnRef window) {
    List<Expr> others = aggregate.keys().stream().filter(key -> !key.equals(window)).toList();
    return others.size() < aggregate.keys().size()
        && !new LogicalPlan.Aggregate(
                aggregate.input(), others, aggregate.aggregates(), aggregate.schema())
            .inputColumns(Set.of())
            .get(0)
            .contains(window.index());
  }

  private Edge plan() {
    Edge input = timedRows();
    GroupingKey key = new GroupingKey(sql, keys, input.schema());
    StoredAggregates aggregates = new StoredAggregates(sql, aggregate.aggregates(), input.schema());
    WindowSpec spec = spec(aggregates.parts());
    StructType keyed =
        StructType.EMPTY
            .add("key", key.struct().type())
            .add("time", AtomicType.BIGINT)
            .concat(aggregates.schema());
    List<Expr> partials =
        Stream.concat(Stream.of(key.struct(), micros()), spec.parts().stream().map(Part::ofOneRow))
            .toList();
    StageGraph.Node merged =
        planning
            .graph()
            .shuffle(
                List.of(input.project(partials, keyed).compile()),
                operator(spec, key, aggregates),
                key.taskCount(planning.settings()));

    List<Expr> columns = new ArrayList<>(key.fields());
    if (windows != null) {
      ColumnRef window = windows.window();
      columns.add(
          aggregate.keys().indexOf(window),
          WindowFunctions.startingAt(
              sql, new ColumnRef(1, AtomicType.BIGINT), spec.grid(), (StructType) window.type()));
    }
    columns.addAll(aggregates.results(2));
    Edge result = Edge.appending(merged, keyed).project(columns, aggregate.schema());
    return spec.appends()
        ? result
        : result.updatingBy(IntStream.range(0, aggregate.keys().size()).boxed().toList());
  }

  private Edge timedRows() {
    Edge rows =
        windows == null
            ? planning.edge(aggregate.input())
            : planning.edge(windows.input()).filter(sql.call("isnotnull", windows.time()));
    return rows.requireAppending("an aggregate");
  }

  private Expr micros() {
    if (windows != null) {
      return WindowFunctions.micros(sql, windows.time());
    }
    // The group of a NULL time gets the last of all times, so the end of the input closes it.
    Expr time = EventTime.micros(sql, aggregate.keys().get(Collections.max(eventTimeKeys)));
    return sql.call("least", time, Literal.of(WindowGrid.LIMIT, AtomicType.BIGINT));
  }

  private WindowSpec spec(List<Part> parts) {
    boolean watermarked =
        windows == null || eventTimeKeys.contains(aggregate.keys().indexOf(windows.window()));
    boolean appendMode = planning.conf().appendMode();
    boolean appends = appendMode || planning.feedsState(aggregate);
    if (windows != null
        && !watermarked
        && appends
        && (appendMode || planning.settings().continuous())) {
      throw new AnalysisException(
          "STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION",
          "A window %s is written when the watermark closes it, but `%s` has no watermark. Declare one on that very column%s."
              .formatted(
                  appendMode ? "in append mode" : "that feeds another stateful operator",
                  ExprText.of(windows.time(), windows.schema()),
                  appendMode ? ", or use update mode" : ""));
    }
    return new WindowSpec(
        windows == null ? WindowGrid.INSTANTS : windows.grid(),
        parts,
        appends,
        watermarked,
        watermarked || appends ? Optional.empty() : planning.conf().stateTtl());
  }

  private OperatorFactory operator(WindowSpec spec, GroupingKey key, StoredAggregates aggregates) {
    String span = windows == null ? "each event time" : "windows of " + spec.grid();
    String layout =
        "%s%s%s: %s"
            .formatted(
                span,
                spec.usesPanes() ? " in packed panes" : "",
                spec.appends() || spec.followsWatermark() ? "" : " that never close",
                key.schema().sql());
    return planning
        .states()
        .stateful(
            new StateNames.Stored(
                "windows" + key.phrase(),
                "stateStoreSave",
                layout,
                aggregates.fields(""),
                spec.usesPanes() ? Cells.packedRewriter() : Cells.rewriter(),
                spec.followsWatermark() || spec.appends() || spec.ttl().isPresent(),
                Contents.of(
                        spec.usesPanes() ? Contents.Kind.PANES : Contents.Kind.WINDOWS,
                        key.schema())
                    .withParts(aggregates.schema(), spec.parts())
                    .withGrid(spec.grid())),
            aggregate.input(),
            "Aggregate %s%s in %s, written %s"
                .formatted(
                    aggregates,
                    key.phrase(),
                    span,
                    spec.appends() ? "on closing" : "at each change"),
            spec::create);
  }
}
