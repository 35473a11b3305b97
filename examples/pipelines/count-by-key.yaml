# Keeps a running count for each key.
name: count_by_key
storage: ${STORAGE:-storage}
sources:
  events:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      subscribe: events
sinks:
  counts:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      topic: counts
flows:
  - name: event_counts
    target: counts
    spark_conf:
      pipelines.trigger: RealTime
      spark.sql.shuffle.partitions: 8
    sql: SELECT CAST(key AS STRING) AS event_type, count(*) AS count FROM events GROUP BY 1
