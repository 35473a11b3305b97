package dev.millrace.internal.benchmark.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Each user's running count and sum, written for every payment. */
public final class GroupedSum implements Workload {
  @Override
  public String name() {
    return "grouped-sum";
  }

  @Override
  public String sql() {
    return """
        SELECT user_id AS key, to_json(struct(user_id, n, total, sent_ns)) AS value
        FROM (
          SELECT user_id, count(*) AS n, sum(amount) AS total, max(sent_ns) AS sent_ns
          FROM (SELECT p.* FROM (SELECT from_json(CAST(value AS STRING), '%s') AS p FROM events))
          GROUP BY user_id)
        """
        .formatted(Payments.SCHEMA);
  }

  @Override
  public Handwritten newHandwritten() {
    Map<String, Totals> byUser = new HashMap<>();
    return (json, output) -> {
      Payment payment = Payment.parse(json);
      Totals totals = byUser.computeIfAbsent(payment.userId(), user -> new Totals());
      totals.add(payment.amount(), payment.sentNanos());
      // The generated ids need no escaping.
      String result =
          "{\"user_id\":\""
              + payment.userId()
              + "\",\"n\":"
              + totals.count
              + ",\"total\":"
              + totals.total
              + ",\"sent_ns\":"
              + totals.sentNanos
              + "}";
      output.accept(payment.userId().getBytes(UTF_8), result.getBytes(UTF_8));
    };
  }

  @Override
  public Ledger newLedger(Payments payments, IntToLongFunction sentNanos) {
    return new SumLedger(payments, sentNanos);
  }

  private static final class Totals {
    int count;
    double total;
    long sentNanos = Long.MIN_VALUE;

    void add(double amount, long paymentNanos) {
      count++;
      total += amount;
      sentNanos = Math.max(sentNanos, paymentNanos);
    }
  }
}
