package dev.millrace.internal.planner;

import dev.millrace.internal.aggregate.Cells;
import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.aggregate.RunningAggregate;
import dev.millrace.internal.dump.Contents;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Plans GROUP BY: compute the key and the parts, shuffle, merge, and compute the results. */
final class AggregatePlanner {
  private AggregatePlanner() {}

  static Edge plan(Planning planning, LogicalPlan.Aggregate aggregate) {
    Edge input = planning.edge(aggregate.input());
    Optional<Duration> ttl = planning.conf().stateTtl();

    GroupingKey key = new GroupingKey(planning.sql(), aggregate.keys(), input.schema());
    StoredAggregates aggregates =
        new StoredAggregates(planning.sql(), aggregate.aggregates(), input.schema());
    List<Part> parts = aggregates.parts();
    StructType keyed = StructType.EMPTY.add("key", key.struct().type()).concat(aggregates.schema());
    List<Expr> partials =
        Stream.concat(Stream.of(key.struct()), parts.stream().map(Part::ofOneRow)).toList();

    OperatorFactory operator =
        planning
            .states()
            .stateful(
                new StateNames.Stored(
                    "aggregate" + key.phrase(),
                    "stateStoreSave",
                    key.schema().sql(),
                    aggregates.fields(""),
                    Cells.rewriter(),
                    aggregate.keys().isEmpty() || ttl.isPresent(),
                    Contents.of(Contents.Kind.AGGREGATE, key.schema())
                        .withParts(aggregates.schema(), parts)),
                aggregate.input(),
                "Aggregate " + aggregates + key.phrase(),
                (context, output) -> new RunningAggregate(parts, ttl, context, output));
    List<StageGraph.Node> feeders =
        input.requireAppending("an aggregate").project(partials, keyed).compile();
    StageGraph.Node merged =
        planning.graph().shuffle(List.of(feeders), operator, key.taskCount(planning.settings()));

    return Edge.appending(merged, keyed)
        .project(
            Stream.concat(key.fields().stream(), aggregates.results(1).stream()).toList(),
            aggregate.schema())
        .updatingBy(IntStream.range(0, aggregate.keys().size()).boxed().toList());
  }
}
