package dev.millrace.internal.benchmark.workload;

import java.util.BitSet;
import java.util.Map;

/**
 * For each payment, the count and sum of its user's last seconds. Rows wait for the watermark,
 * since an immediate answer depends on the order of arrival and could not be checked.
 */
record Frame(String name, int seconds) implements Workload {
  @Override
  public String sql() {
    return """
        SELECT user_id AS key, to_json(struct(user_id, n, total, sent_ns)) AS value
        FROM (
          SELECT user_id, count(*) OVER recent AS n, sum(amount) OVER recent AS total, sent_ns
          FROM %s
          WINDOW recent AS (
            PARTITION BY user_id ORDER BY time RANGE BETWEEN INTERVAL %d SECONDS PRECEDING AND CURRENT ROW))
        """
        .formatted(Queries.TIMED_PAYMENTS, seconds);
  }

  @Override
  public Map<String, String> settings() {
    return Map.of("millrace.over.emit", "watermark");
  }

  @Override
  public Ledger newLedger(Payments payments) {
    int[] counts = new int[payments.size()];
    int[] cents = new int[payments.size()];
    answer(payments, counts, cents);
    BitSet due = new BitSet();
    due.set(0, Ledger.closedSeconds(payments) * Payments.PER_SECOND);
    return new Ledger(due, due.cardinality()) {
      @Override
      int positionOf(Output output) {
        int index = payments.indexOf(output.sentNanos);
        boolean right =
            index >= 0
                && output.user == Payments.FIRST_USER + (long) payments.user(index)
                && output.key == output.user
                && output.count == counts[index]
                && output.cents == cents[index];
        return right ? index : WRONG;
      }
    };
  }

  /** Goes by milliseconds, since payments of the same time are in each other's frames. */
  private void answer(Payments payments, int[] counts, int[] cents) {
    int[] userCounts = new int[payments.users()];
    int[] userCents = new int[payments.users()];
    int oldest = 0;
    for (int first = 0; first < payments.size(); first += Payments.PER_MILLISECOND) {
      int end = Math.min(payments.size(), first + Payments.PER_MILLISECOND);
      for (; oldest < first - seconds * Payments.PER_SECOND; oldest++) {
        userCounts[payments.user(oldest)]--;
        userCents[payments.user(oldest)] -= payments.cents(oldest);
      }
      for (int index = first; index < end; index++) {
        userCounts[payments.user(index)]++;
        userCents[payments.user(index)] += payments.cents(index);
      }
      for (int index = first; index < end; index++) {
        counts[index] = userCounts[payments.user(index)];
        cents[index] = userCents[payments.user(index)];
      }
    }
  }
}
