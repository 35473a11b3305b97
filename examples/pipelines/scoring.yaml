# Scores each payment with the pandas UDF in scoring.py. It needs Python with pandas and pyarrow.
name: scoring
storage: ${STORAGE:-storage}
functions:
  risk: {language: pandas, file: scoring.py, function: Risk, returns: DOUBLE, options: {bias: -9}}
sources:
  authorizations:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      subscribe: authorizations
sinks:
  risky:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      topic: risky
flows:
  - name: risky_payments
    target: risky
    spark_conf: {spark.sql.execution.arrow.maxRecordsPerBatch: 500}
    sql: |
      WITH parsed AS (
        SELECT from_json(CAST(value AS STRING), 'card STRING, amount DOUBLE, distance_km DOUBLE') AS p
        FROM authorizations),
      scored AS (SELECT p.card, risk(p.amount, p.distance_km) AS risk FROM parsed)
      SELECT card, round(risk, 2) AS risk FROM scored WHERE risk > 0.5
