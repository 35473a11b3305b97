# Card testing: a thief tries a stolen card with small payments until one goes through.
# `bin/millrace demo` runs this file.
name: fraud
storage: ${STORAGE:-storage}
sources:
  payments:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      subscribe: payments
sinks:
  alerts:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      topic: alerts
flows:
  - name: card_testing
    target: alerts
    sql: |
      WITH parsed AS (
        SELECT from_json(CAST(value AS STRING), 'card STRING, amount DECIMAL(10,2), approved BOOLEAN') AS p
        FROM payments)
      SELECT p.card, count(*) AS declines, sum(p.amount) AS attempted
      FROM parsed
      WHERE NOT p.approved AND p.amount < 5
      GROUP BY p.card
      HAVING declines >= 4
