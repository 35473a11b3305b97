# What bin/class-archive runs, to learn which classes a pipeline needs. It fills in the brokers.
name: rehearsal
continuous: false
storage: storage
sources:
  events:
    format: kafka
    options: {kafka.bootstrap.servers: "BROKERS", subscribe: events, startingOffsets: earliest}
sinks:
  results:
    format: kafka
    options: {kafka.bootstrap.servers: "BROKERS", topic: results}
flows:
  - name: totals
    target: results
    spark_conf: {pipelines.trigger.interval: 10 seconds}
    sql: |
      SELECT id AS key, to_json(struct(id, n, total, latest)) AS value
      FROM (
        SELECT id, count(*) AS n, sum(amount) AS total, max(millis) AS latest
        FROM (
          SELECT p.*
          FROM (SELECT from_json(CAST(value AS STRING), 'id STRING, amount DOUBLE, millis BIGINT') AS p FROM events))
        WHERE amount > 0
        GROUP BY id)
  - name: windows
    target: results
    sql: |
      WITH parsed AS (SELECT CAST(key AS STRING) AS id, timestamp AS time FROM events)
      SELECT id, window.start, count(*) AS n
      FROM parsed WATERMARK time DELAY OF INTERVAL 10 SECONDS
      GROUP BY id, window(time, '10 seconds', '5 seconds')
