# A velocity rule: flag a payment when its card has paid more than 3 times, or more than 1,000, in 10 minutes.
name: velocity
storage: ${STORAGE:-storage}
sources:
  payments:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      subscribe: card-payments
sinks:
  alerts:
    format: kafka
    options:
      kafka.bootstrap.servers: ${BROKERS:-localhost:9092}
      topic: velocity-alerts
flows:
  - name: card_velocity
    target: alerts
    sql: |
      WITH parsed AS (
        SELECT p.* FROM (
          SELECT from_json(CAST(value AS STRING), 'id BIGINT, card STRING, amount DECIMAL(10,2), time TIMESTAMP') AS p
          FROM payments)),
      scored AS (
        SELECT id, card, count(*) OVER recent AS payments, sum(amount) OVER recent AS spent
        FROM parsed WATERMARK time DELAY OF INTERVAL 1 MINUTE
        WINDOW recent AS (
          PARTITION BY card ORDER BY time RANGE BETWEEN INTERVAL 10 MINUTES PRECEDING AND CURRENT ROW))
      SELECT * FROM scored WHERE payments > 3 OR spent > 1000
