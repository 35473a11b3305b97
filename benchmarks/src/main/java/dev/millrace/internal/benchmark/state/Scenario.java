package dev.millrace.internal.benchmark.state;

import dev.millrace.internal.benchmark.micro.Replay;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.internal.types.StructType;

/**
 * A running count and sum over payments that go round a number of cards. A result follows from its
 * position alone, so every one is checked, also after a restart.
 */
record Scenario(String sql, long keys) {
  private static final StructType SCHEMA =
      SqlParser.schema("position BIGINT, card STRING, cents BIGINT, time TIMESTAMP");
  private static final int CARD_DIGITS = 16;

  /** One entry of state for each card. */
  static Scenario cards(long keys) {
    return new Scenario(
        "SELECT max(position), count(*), sum(cents) FROM events GROUP BY card", keys);
  }

  /** One key, whose frame holds all its payments: they are a millisecond apart. */
  static Scenario hotKey() {
    return new Scenario(
        """
        SELECT position, count(*) OVER recent, sum(cents) OVER recent
        FROM events WATERMARK time DELAY OF INTERVAL 10 SECONDS
        WINDOW recent AS (PARTITION BY card ORDER BY time RANGE BETWEEN INTERVAL 30 DAYS PRECEDING AND CURRENT ROW)
        """,
        1);
  }

  Replay source() {
    RowWriter writer = new RowWriter();
    byte[] card = new byte[CARD_DIGITS];
    return new Replay(
        SCHEMA,
        position -> {
          long rest = position % keys;
          for (int i = CARD_DIGITS - 1; i >= 0; i--, rest /= 10) {
            card[i] = (byte) ('0' + rest % 10);
          }
          return writer
              .start(4)
              .setLong(0, position)
              .setBytes(1, card, 0, CARD_DIGITS)
              .setLong(2, cents(position))
              .setLong(3, position * 1_000)
              .finish();
        });
  }

  /** Returns the result's position, or throws if it is wrong. */
  long check(dev.millrace.internal.row.Row result) {
    long position = result.getLong(0);
    long count = position / keys + 1;
    if (result.getLong(1) != count || result.getLong(2) != count * cents(position)) {
      throw new IllegalStateException(
          "Payment %d has count %d and sum %d instead of %d and %d"
              .formatted(
                  position, result.getLong(1), result.getLong(2), count, count * cents(position)));
    }
    return position;
  }

  private long cents(long position) {
    return 1 + position % keys % 9_973;
  }
}
