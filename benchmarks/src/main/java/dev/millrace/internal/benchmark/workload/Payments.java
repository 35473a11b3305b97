package dev.millrace.internal.benchmark.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.SplittableRandom;

/** A seeded sequence of payments by a number of users. */
public final class Payments {
  public static final String SCHEMA =
      "transaction_id STRING, user_id STRING, amount DOUBLE, merchant STRING, event_time BIGINT, sent_ns BIGINT";

  private static final long FIRST_EVENT_MILLIS = 1_767_225_600_000L;
  private static final int MAX_CENTS = 100_000;

  private final int[] users;
  private final int[] cents;

  public Payments(int count, int userCount) {
    SplittableRandom random = new SplittableRandom(1);
    users = random.ints(count, 0, userCount).toArray();
    cents = random.ints(count, 1, MAX_CENTS + 1).toArray();
  }

  public int size() {
    return users.length;
  }

  public String transactionId(int index) {
    return "tx-" + (100_000_000 + index);
  }

  public String userId(int index) {
    return "user-" + (10_000 + users[index]);
  }

  public int cents(int index) {
    return cents[index];
  }

  /** About 150 bytes. */
  public byte[] json(int index, long sentNanos) {
    return ("{\"transaction_id\":\""
            + transactionId(index)
            + "\",\"user_id\":\""
            + userId(index)
            + "\",\"amount\":"
            + BigDecimal.valueOf(cents[index], 2)
            + ",\"merchant\":\"merchant-"
            + (100 + index % 500)
            + "\",\"event_time\":"
            + (FIRST_EVENT_MILLIS + index)
            + ",\"sent_ns\":"
            + sentNanos
            + "}")
        .getBytes(UTF_8);
  }
}
