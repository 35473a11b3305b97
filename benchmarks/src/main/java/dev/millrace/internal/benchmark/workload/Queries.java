package dev.millrace.internal.benchmark.workload;

/** The subqueries that the workloads share. */
final class Queries {
  static final String PAYMENTS =
      "(SELECT p.* FROM (SELECT from_json(CAST(value AS STRING), '%s') AS p FROM events))"
          .formatted(Payments.SCHEMA);

  static final String TIMED_PAYMENTS =
      "(SELECT *, timestamp_millis(event_time) AS time FROM %s) WATERMARK time DELAY OF INTERVAL %d SECONDS"
          .formatted(PAYMENTS, Workload.DELAY_SECONDS);

  private Queries() {}
}
