package dev.millrace.internal.peer.spark;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.expr;

import dev.millrace.internal.peer.common.Regions;
import dev.millrace.internal.peer.common.Trial;
import dev.millrace.internal.peer.common.Workload;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** From Kafka's rows to rows of key and value. Each query parses only the fields that it uses. */
final class Queries {
  private Queries() {}

  static Dataset<Row> of(Dataset<Row> records) {
    return switch (Trial.WORKLOAD.kind()) {
      case FILTER -> filter(records);
      case SUM ->
          parse(records, "user_id STRING, amount DOUBLE, sent_ns BIGINT")
              .groupBy("user_id")
              .agg(
                  expr("count(*) AS n"),
                  expr("sum(amount) AS total"),
                  expr("max(sent_ns) AS sent_ns"))
              .selectExpr("user_id AS key", "to_json(struct(user_id, n, total, sent_ns)) AS value");
      case WINDOW -> windows(timed(records, "user_id STRING"));
      case ENRICH ->
          windows(
              timed(records, "transaction_id STRING, merchant STRING")
                  .dropDuplicates("transaction_id", "time")
                  .join(broadcast(regions(records)), "merchant"));
    };
  }

  /** Without the explode, the optimizer moves the filter below from_json and parses twice. */
  private static Dataset<Row> filter(Dataset<Row> records) {
    String payment =
        fromJson("transaction_id STRING, user_id STRING, amount DOUBLE, sent_ns BIGINT");
    return records
        .selectExpr("key", "explode(array(" + payment + ")) AS payment")
        .where("payment.amount > " + Workload.LARGE_AMOUNT)
        .selectExpr("key", "to_json(payment) AS value");
  }

  private static Dataset<Row> regions(Dataset<Row> records) {
    return records
        .sparkSession()
        .read()
        .schema("merchant STRING, region STRING")
        .option("header", true)
        .csv(Regions.file().toString());
  }

  private static Dataset<Row> windows(Dataset<Row> payments) {
    String group = Trial.WORKLOAD.groupField();
    String window =
        "window(time, '%d milliseconds', '%d milliseconds') AS window"
            .formatted(Trial.WORKLOAD.windowMillis(), Workload.SLIDE_MILLIS);
    return payments
        .groupBy(expr(group), expr(window))
        .agg(expr("count(*) AS n"), expr("sum(amount) AS total"))
        .selectExpr(
            group + " AS key",
            "to_json(struct("
                + group
                + ", unix_millis(window.end) AS window_end, n, total)) AS value");
  }

  private static Dataset<Row> timed(Dataset<Row> records, String fields) {
    return parse(records, fields + ", amount DOUBLE, event_time BIGINT")
        .withColumn("time", expr("timestamp_millis(event_time)"))
        .withWatermark("time", Workload.DELAY_MILLIS + " milliseconds");
  }

  private static Dataset<Row> parse(Dataset<Row> records, String schema) {
    return records.selectExpr(fromJson(schema) + " AS payment").select("payment.*");
  }

  private static String fromJson(String schema) {
    return "from_json(CAST(value AS STRING), '" + schema + "')";
  }
}
