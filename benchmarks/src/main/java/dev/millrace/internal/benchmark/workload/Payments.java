package dev.millrace.internal.benchmark.workload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * A fixed sequence of payments, each computed from its index. The first ones visit every user, so
 * that state has its full size early; the rest pick users at random.
 *
 * @param withRepeats whether every tenth payment is a copy of an earlier one
 */
public record Payments(int size, int users, boolean withRepeats) {
  public static final String SCHEMA =
      "transaction_id STRING, user_id STRING, amount DOUBLE, merchant STRING, event_time BIGINT, sent_ns BIGINT";

  /** Payments are dealt to the partitions in turn. */
  public static final int PARTITIONS = 2;

  static final long FIRST_EVENT_MILLIS = 1_767_225_600_000L;
  static final int PER_MILLISECOND = 50;
  static final int PER_SECOND = 1_000 * PER_MILLISECOND;
  static final int FIRST_TRANSACTION = 100_000_000;
  static final int FIRST_USER = 10_000;
  static final int FIRST_MERCHANT = 100;
  static final int MERCHANTS = 500;

  private static final long FIRST_SENT_NANOS = 2_662_000_000_000L;
  private static final int MAX_CENTS = 100_000;
  private static final int REPEAT_DISTANCE = 1_002;
  private static final long LARGE_PRIME = 2_147_483_647;

  public Payments(int size, int users) {
    this(size, users, false);
  }

  public String transactionId(int index) {
    return "tx-" + (FIRST_TRANSACTION + original(index));
  }

  public String userId(int index) {
    return "user-" + (FIRST_USER + user(index));
  }

  public int cents(int index) {
    return 1 + random(index, 1, MAX_CENTS);
  }

  /** About 150 bytes. Its {@code sent_ns} tells which payment it is. */
  public byte[] json(int index) {
    return json(index, FIRST_SENT_NANOS + original(index));
  }

  public byte[] json(int index, long sentNanos) {
    int cents = cents(index);
    return ("{\"transaction_id\":\"tx-"
            + (FIRST_TRANSACTION + original(index))
            + "\",\"user_id\":\"user-"
            + (FIRST_USER + user(index))
            + "\",\"amount\":"
            + cents / 100
            + "."
            + cents / 10 % 10
            + cents % 10
            + ",\"merchant\":\"merchant-"
            + (FIRST_MERCHANT + merchant(index))
            + "\",\"event_time\":"
            + (FIRST_EVENT_MILLIS + original(index) / PER_MILLISECOND)
            + ",\"sent_ns\":"
            + sentNanos
            + "}")
        .getBytes(ISO_8859_1);
  }

  /** The payment that carries this {@code sent_ns}, or -1. */
  int indexOf(long sentNanos) {
    long index = sentNanos - FIRST_SENT_NANOS;
    return index >= 0 && index < size ? (int) index : -1;
  }

  int user(int index) {
    int original = original(index);
    return original < users ? (int) (original * LARGE_PRIME % users) : random(index, 0, users);
  }

  int merchant(int index) {
    return random(index, 2, MERCHANTS);
  }

  boolean isRepeat(int index) {
    return withRepeats && index % 10 == 9 && index >= REPEAT_DISTANCE;
  }

  private int original(int index) {
    return isRepeat(index) ? index - REPEAT_DISTANCE : index;
  }

  private int random(int index, int field, int bound) {
    long bits = (3L * original(index) + field + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return (int) (((bits >>> 32) * bound) >>> 32);
  }
}
