package dev.millrace.internal.benchmark.micro;

import dev.millrace.internal.benchmark.workload.Payments;
import dev.millrace.internal.row.Row;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;

/** A filter and two projections, compiled into one class. */
public class ExpressionBenchmark extends Defaults {
  private final StatelessQuery query =
      new StatelessQuery(
          Replay.ofColumns(new Payments(4_096, 1_000)),
          """
          SELECT user_id, gross, CAST(gross AS BIGINT) + sent_ns % 100 AS score,
            CASE WHEN gross > 900 THEN 'block' WHEN gross > 500 THEN 'review' ELSE 'pass' END AS verdict
          FROM (SELECT user_id, sent_ns, amount * 1.19D + 0.3D AS gross FROM events)
          WHERE gross > 10 AND user_id <> 'user-10007'
          """);

  @Benchmark
  public @Nullable Row chain() {
    return query.next();
  }
}
