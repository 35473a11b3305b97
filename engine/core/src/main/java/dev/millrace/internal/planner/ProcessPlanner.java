package dev.millrace.internal.planner;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.custom.KeyedProcess;
import dev.millrace.internal.custom.Variables;
import dev.millrace.internal.dump.Contents;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.logical.KeyedRows;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.logical.MapPartitions;
import dev.millrace.internal.logical.ProcessByKey;
import dev.millrace.internal.logical.TableJoin;
import dev.millrace.internal.lookup.OpenTables;
import dev.millrace.internal.lookup.TableQuery;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.types.StructType;
import dev.millrace.streaming.TimeMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Plans the steps that run users' code on whole rows. */
final class ProcessPlanner {
  private ProcessPlanner() {}

  static Edge mapPartitions(Planning planning, MapPartitions step) {
    Edge input = planning.edge(step.input());
    List<Edge.Tail> tails =
        input.compile().stream()
            .map(node -> new Edge.Tail(node.apply(step.operator()), Chain.over(step.schema())))
            .toList();
    return new Edge(tails, step.schema(), input.updating(), List.of());
  }

  static Edge byKey(Planning planning, ProcessByKey step) {
    ProcessByKey.Code code = step.code();
    GroupingKey key =
        new GroupingKey(planning.sql(), ColumnRef.allOf(step.rows().key()), step.input().schema());
    boolean eventTime = code.timeMode() == TimeMode.EVENT_TIME;
    List<Expr> sent = new ArrayList<>(List.of(key.struct(), struct(step.rows())));
    if (eventTime) {
      sent.add(eventTime(planning, step));
    }
    Optional<Duration> ttl = planning.conf().stateTtl();
    KeyedProcess.Spec spec =
        new KeyedProcess.Spec(
            step.logic(),
            key.storedPositions(),
            eventTime,
            code.outputTime(),
            step.initial()
                .map(rows -> initialRows(planning, rows, key))
                .orElse((context, into) -> {}),
            ttl);
    OperatorFactory operator =
        planning
            .states()
            .stateful(
                new StateNames.Stored(
                    code.method() + key.phrase(),
                    code.method().equals("transformWithState")
                        ? "transformWithStateExec"
                        : code.method(),
                    "%s, TimeMode.%s, format %d"
                        .formatted(key.schema().sql(), code.timeMode(), Variables.FORMAT_VERSION),
                    ttl.isPresent() || code.timeMode() != TimeMode.NONE,
                    Contents.of(Contents.Kind.CUSTOM, key.schema())),
                step.input(),
                code.method() + key.phrase(),
                (context, output) -> new KeyedProcess(spec, context, output));
    StructType shuffled =
        StructType.of(
            List.of("key", "row", "time").subList(0, sent.size()),
            sent.stream().map(Expr::type).toList());
    List<StageGraph.Node> feeders =
        planning
            .edge(step.input())
            .requireAppending(code.method())
            .project(sent, shuffled)
            .compile();
    return Edge.appending(
        planning.graph().shuffle(List.of(feeders), operator, key.taskCount(planning.settings())),
        step.schema());
  }

  private static Expr struct(KeyedRows rows) {
    List<Expr> columns = ColumnRef.allOf(rows.plan().schema());
    return new MakeRow(columns.subList(rows.keyCount(), columns.size()), rows.row());
  }

  private static Expr eventTime(Planning planning, ProcessByKey step) {
    int column =
        planning.eventTimes(step.input()).stream()
            .min(Integer::compare)
            .orElseThrow(
                () ->
                    new AnalysisException(
                        "EVENT_TIME_MODE_WITHOUT_WATERMARK",
                        "%s in TimeMode.EVENT_TIME needs a watermark. Call withWatermark on its input, and keep that column."
                            .formatted(step.code().method())));
    return EventTime.micros(
        planning.sql(), new ColumnRef(column, step.input().schema().type(column)));
  }

  private static KeyedProcess.InitialRows initialRows(
      Planning planning, KeyedRows rows, GroupingKey key) {
    if (!TableJoin.isStatic(rows.plan())) {
      throw new AnalysisException(
          "UNSUPPORTED_FEATURE.INITIAL_STATE",
          "The initial state reads a stream. Make it from a static table, with read().");
    }
    List<Expr> fields = ColumnRef.allOf(rows.key());
    List<Expr> stored =
        IntStream.range(0, fields.size())
            .mapToObj(at -> fields.get(key.storedPositions().indexOf(at)))
            .toList();
    List<Expr> sent = List.of(planning.sql().key(stored), struct(rows));
    StructType schema =
        StructType.of(List.of("key", "row"), sent.stream().map(Expr::type).toList());
    LogicalPlan query = new LogicalPlan.Project(rows.plan(), sent, schema);
    return (context, into) -> {
      OpenTables tables = new OpenTables();
      new TableQuery(
              "the initial state",
              Planner.planTable(query, planning.settings().zone(), tables),
              tables)
          .readOnce(context.counter(Metric.MALFORMED_RECORDS), into);
    };
  }
}
