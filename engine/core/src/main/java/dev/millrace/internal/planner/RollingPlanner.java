package dev.millrace.internal.planner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.checkpoint.StateLayout;
import dev.millrace.internal.dump.Contents;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.logical.Columns;
import dev.millrace.internal.logical.Rolling;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.rolling.Frame;
import dev.millrace.internal.rolling.RollingAggregate;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** Plans the aggregates of one window: shuffle by its key, and store the rows of each frame. */
final class RollingPlanner {
  private final Planning planning;
  private final Rolling rolling;
  private final Rolling.Spec window;
  private final StructType input;
  private final GroupingKey key;

  /** In the order of their names, as are the columns that pass through. */
  private final Map<Frame, StoredAggregates> frames =
      new TreeMap<>(Comparator.comparing(Frame::toString));

  private final List<Integer> carried;

  private RollingPlanner(Planning planning, Rolling rolling) {
    this.planning = planning;
    this.rolling = rolling;
    window = rolling.window();
    input = rolling.input().schema();
    key = new GroupingKey(planning.sql(), window.keys(), input);
    for (Rolling.Call call : rolling.calls()) {
      frames.computeIfAbsent(
          call.frame(),
          frame ->
              new StoredAggregates(
                  planning.sql(),
                  callsOf(frame).stream().map(Rolling.Call::aggregate).toList(),
                  input));
    }
    carried =
        Columns.slice(planning.pruning().usedColumns(rolling), 0, input.size()).stream()
            .sorted()
            .sorted(Comparator.comparing(input::name))
            .toList();
  }

  static Edge plan(Planning planning, Rolling rolling) {
    return new RollingPlanner(planning, rolling).plan();
  }

  private Edge plan() {
    Edge rows = planning.edge(rolling.input()).requireAppending("OVER");
    Expr columns =
        new MakeRow(
            carried.stream().<Expr>map(at -> new ColumnRef(at, input.type(at))).toList(),
            new StructType(carried.stream().map(input.fields()::get).toList()));
    List<Expr> values =
        new ArrayList<>(
            List.of(
                key.struct(),
                window.time(),
                planning.sql().key(window.ties().stream().map(Rolling.Tie::value).toList()),
                columns));
    List<String> names = new ArrayList<>(List.of("key", "time", "tie", "row"));
    StructType answered = StructType.EMPTY.add("row", columns.type());
    for (StoredAggregates aggregates : frames.values()) {
      values.add(
          new MakeRow(
              aggregates.parts().stream().map(Part::ofOneRow).toList(), aggregates.schema()));
      names.add("parts");
      answered = answered.concat(aggregates.schema());
    }
    OperatorFactory operator = operator(columns.type());
    List<StageGraph.Node> feeders =
        rows.project(values, StructType.of(names, values.stream().map(Expr::type).toList()))
            .compile();
    StageGraph.Node node =
        planning.graph().shuffle(List.of(feeders), operator, key.taskCount(planning.settings()));
    return Edge.appending(node, answered)
        .project(results(new ColumnRef(0, columns.type())), rolling.schema());
  }

  private OperatorFactory operator(DataType columns) {
    boolean watermarked = planning.eventTimes(rolling.input()).contains(window.column());
    boolean waits = planning.conf().overWaits();
    if (waits && !watermarked && planning.settings().continuous()) {
      throw new AnalysisException(
          "NON_TIME_WINDOW_NOT_SUPPORTED_IN_STREAMING",
          "`millrace.over.emit` is `watermark`, but no watermark bounds %s, the order of an OVER. Declare one on that column, order windows by `window_time(window)`, or leave the setting out."
              .formatted(ExprText.of(window.time(), input)));
    }
    boolean expires = watermarked && frames.keySet().stream().allMatch(Frame::expires);
    Optional<Duration> ttl = expires ? Optional.empty() : planning.conf().stateTtl();
    RollingAggregate.Spec spec =
        new RollingAggregate.Spec(
            frames.entrySet().stream()
                .map(frame -> new RollingAggregate.Framed(frame.getKey(), frame.getValue().parts()))
                .toList(),
            window.ties().stream().map(Rolling.Tie::order).toList(),
            watermarked ? window.unitMicros() : 0,
            waits,
            ttl);
    String layout =
        "%s in order of %s%s"
            .formatted(key.schema().sql(), order(), waits ? ", with rows that wait" : "");
    List<StateLayout.Field> fields = new ArrayList<>();
    frames.forEach((frame, aggregates) -> fields.addAll(aggregates.fields(frame.toString())));
    if (waits) {
      fields.addAll(StateNames.columns(RollingAggregate.WAITING, input, carried));
    }
    return planning
        .states()
        .stateful(
            new StateNames.Stored(
                "over" + key.phrase(),
                "rollingAggregate",
                layout,
                fields,
                RollingAggregate.rewriter(),
                expires || ttl.isPresent(),
                contents(columns)),
            rolling.input(),
            "Rolling %s%s, written %s"
                .formatted(
                    describeFrames(StoredAggregates::toString),
                    key.phrase(),
                    !waits ? "at once" : watermarked ? "at the watermark" : "when the input ends"),
            (context, output) -> new RollingAggregate(spec, context, output));
  }

  private Contents contents(DataType columns) {
    Contents contents =
        Contents.of(Contents.Kind.ROLLING, key.schema()).with("row", (StructType) columns);
    int number = 0;
    for (Map.Entry<Frame, StoredAggregates> frame : frames.entrySet()) {
      contents
          .with("frame " + number, frame.getKey().toString())
          .with("parts " + number, frame.getValue().schema());
      number++;
    }
    return contents;
  }

  private List<Expr> results(Expr columns) {
    List<Expr> results = new ArrayList<>();
    for (int at = 0; at < input.size(); at++) {
      results.add(
          carried.contains(at)
              ? new GetField(columns, carried.indexOf(at))
              : Literal.of(null, input.type(at)));
    }
    Map<Frame, Iterator<Expr>> byFrame = new HashMap<>();
    int firstPart = 1;
    for (Map.Entry<Frame, StoredAggregates> frame : frames.entrySet()) {
      byFrame.put(frame.getKey(), frame.getValue().results(firstPart).iterator());
      firstPart += frame.getValue().parts().size();
    }
    rolling.calls().forEach(call -> results.add(requireNonNull(byFrame.get(call.frame())).next()));
    return results;
  }

  private List<Rolling.Call> callsOf(Frame frame) {
    return rolling.calls().stream().filter(call -> call.frame().equals(frame)).toList();
  }

  private String order() {
    return ExprText.of(window.time(), input)
        + window.ties().stream()
            .map(
                tie ->
                    ", %s %s %s NULLS %s"
                        .formatted(
                            ExprText.of(tie.value(), input),
                            tie.value().type().sql(),
                            tie.order().descending() ? "DESC" : "ASC",
                            tie.order().nullsFirst() ? "FIRST" : "LAST"))
            .collect(joining());
  }

  private String describeFrames(Function<StoredAggregates, String> text) {
    return frames.entrySet().stream()
        .map(frame -> text.apply(frame.getValue()) + " (" + frame.getKey() + ")")
        .collect(joining("; "));
  }
}
