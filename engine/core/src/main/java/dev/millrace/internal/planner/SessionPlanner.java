package dev.millrace.internal.planner;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.aggregate.Cells;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.dump.Contents;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.logical.AssignSessions;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.session.SessionAggregate;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;

/** Plans {@code session_window()}, and the aggregates that have it as a key. */
final class SessionPlanner {
  private static final List<String> BOUNDS = List.of("start", "end");

  private SessionPlanner() {}

  static Edge assign(Planning planning, AssignSessions sessions) {
    Expressions sql = planning.sql();
    List<Expr> columns = new ArrayList<>(ColumnRef.allOf(sessions.input().schema()));
    Expr session = sql.struct(BOUNDS, List.of(sessions.start(), sessions.end()));
    ColumnRef added = new ColumnRef(columns.size(), session.type());
    columns.add(session);
    return planning
        .edge(sessions.input())
        .project(columns, sessions.schema())
        .filter(sql.call("<", sql.field(added, "start"), sql.field(added, "end")));
  }

  /** Leaves an aggregate that has no session among its keys to the {@link WindowPlanner}. */
  static Edge aggregate(Planning planning, LogicalPlan.Aggregate aggregate) {
    List<Expr> sessions =
        aggregate.keys().stream()
            .filter(key -> AssignSessions.isSession(aggregate.input(), key))
            .toList();
    if (sessions.size() > 1) {
      throw new AnalysisException(
          "UNSUPPORTED_FEATURE.MULTIPLE_TIME_WINDOWS",
          "An aggregate can have only one session window among its keys. Write one for each.");
    }
    return sessions.isEmpty()
        ? WindowPlanner.aggregate(planning, aggregate)
        : plan(planning, aggregate, sessions.get(0));
  }

  private static Edge plan(Planning planning, LogicalPlan.Aggregate aggregate, Expr session) {
    Expressions sql = planning.sql();
    int position = aggregate.keys().indexOf(session);
    boolean watermarked = planning.eventTimes(aggregate).contains(position);
    if (!watermarked && planning.settings().continuous()) {
      throw new AnalysisException(
          "STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION",
          "A session is written when the watermark closes it, but the time of this `session_window` has no watermark. Declare one on that very column.");
    }
    Edge input = planning.edge(aggregate.input()).requireAppending("an aggregate");
    GroupingKey key =
        new GroupingKey(
            sql,
            aggregate.keys().stream().filter(other -> !other.equals(session)).toList(),
            input.schema());
    StoredAggregates aggregates = new StoredAggregates(sql, aggregate.aggregates(), input.schema());
    List<Part> parts = aggregates.parts();
    StructType keyed =
        StructType.EMPTY
            .add("key", key.struct().type())
            .concat((StructType) session.type())
            .concat(aggregates.schema());
    List<Expr> partials = new ArrayList<>(List.of(key.struct()));
    BOUNDS.forEach(bound -> partials.add(sql.field(session, bound)));
    parts.forEach(part -> partials.add(part.ofOneRow()));

    OperatorFactory operator =
        planning
            .states()
            .stateful(
                new StateNames.Stored(
                    "sessions" + key.phrase(),
                    "sessionWindowStateStoreSaveExec",
                    key.schema().sql(),
                    aggregates.fields(""),
                    Cells.rewriter(),
                    true,
                    Contents.of(Contents.Kind.SESSIONS, key.schema())
                        .withParts(aggregates.schema(), parts)),
                aggregate.input(),
                "Aggregate %s%s in sessions, written on closing"
                    .formatted(aggregates, key.phrase()),
                (context, output) -> new SessionAggregate(parts, watermarked, context, output));
    StageGraph.Node merged =
        planning
            .graph()
            .shuffle(
                List.of(input.project(partials, keyed).compile()),
                operator,
                key.taskCount(planning.settings()));

    List<Expr> columns = new ArrayList<>(key.fields());
    columns.add(position, sql.struct(BOUNDS, ColumnRef.allOf(keyed).subList(1, 3)));
    columns.addAll(aggregates.results(3));
    return Edge.appending(merged, keyed).project(columns, aggregate.schema());
  }
}
