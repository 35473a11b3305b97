# Looks each value up in a table, which is read again when its file changes.
name: enrich
storage: ${STORAGE:-storage}
sources:
  events:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      subscribe: events
tables:
  labels:
    format: csv
    options: {path: labels.csv, header: "true", refresh: 1 minute}
sinks:
  enriched:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      topic: enriched
flows:
  - name: enrich
    target: enriched
    spark_conf:
      pipelines.trigger: RealTime
    sql: |
      SELECT /*+ BROADCAST(l) */ CAST(e.key AS STRING) AS event, l.label, e.timestamp
      FROM events e JOIN labels l ON CAST(e.value AS STRING) = l.word
