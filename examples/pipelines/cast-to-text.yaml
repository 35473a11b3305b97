# Selects key and value as text, and the timestamp.
name: cast_to_text
storage: ${STORAGE:-storage}
sources:
  events:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      subscribe: events
      startingOffsets: latest
sinks:
  texts:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      topic: texts
flows:
  - name: cast
    target: texts
    spark_conf:
      pipelines.trigger: RealTime
      pipelines.trigger.interval: 5 minutes
    sql: SELECT CAST(key AS STRING), CAST(value AS STRING), timestamp FROM events
