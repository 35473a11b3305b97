package dev.millrace.internal.benchmark.micro;

import dev.millrace.internal.benchmark.workload.Payments;
import dev.millrace.internal.row.Row;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** The common functions, a family at a time. None should allocate. */
public class FunctionBenchmark extends Defaults {
  private static final Map<String, String> FAMILIES =
      Map.of(
          "strings",
              """
          upper(s), lower(s), length(s), trim(s), concat(s, '-', s), concat_ws('/', s, s), substring(s, 2, 4),
          replace(s, 'user', 'u'), instr(s, '-'), lpad(s, 16, '*'), split(s, '-'), split_part(s, '-', 2),
          substring_index(s, '-', 1), contains(s, '1'), startswith(s, 'us'), s LIKE 'u%1_', hash(s), xxhash64(s)
          """,
          "regexps",
              "s RLIKE '^u.+[0-9]$', regexp_extract(s, '([0-9]+)', 1), regexp_replace(s, '[0-9]', '#')",
          "numbers",
              """
          abs(x), round(x, 1), ceil(x), floor(x), sqrt(x), ln(x), exp(x / 1000), pow(x, 2), sin(x), pmod(n, 7),
          greatest(x, 500), coalesce(x, 0), try_divide(x, n), string(x), bigint(string(n)),
          round(CAST(x AS DECIMAL(10, 2)) * 0.029 + 0.30, 2)
          """,
          "timestamps",
              """
          year(t), month(t), dayofweek(t), hour(t), unix_millis(t), date_trunc('hour', t), to_date(t), date_add(t, 1),
          datediff(t, DATE '2020-01-01'), t + INTERVAL 5 MINUTES, from_utc_timestamp(t, 'America/Chicago'),
          to_timestamp(date_format(t, 'yyyy-MM-dd HH:mm:ss'), 'yyyy-MM-dd HH:mm:ss'), timestamp(string(t))
          """);

  @Param({"strings", "regexps", "numbers", "timestamps"})
  public String family;

  private StatelessQuery query;

  @Setup
  public void plan() {
    query =
        new StatelessQuery(
            Replay.ofColumns(new Payments(4_096, 1_000)),
            """
        SELECT %s FROM (
          SELECT user_id AS s, amount AS x, sent_ns AS n, timestamp_seconds(1700000000 + sent_ns %% 4096 * 9973) AS t
          FROM events)
        """
                .formatted(FAMILIES.get(family)));
  }

  @Benchmark
  public @Nullable Row row() {
    return query.next();
  }
}
