# Copies a topic's records to another, unchanged.
name: pass_through
storage: ${STORAGE:-storage}
sources:
  events:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      subscribe: events
sinks:
  copies:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      topic: copies
flows:
  - name: copy
    target: copies
    spark_conf:
      pipelines.trigger: RealTime
    sql: SELECT * FROM events
