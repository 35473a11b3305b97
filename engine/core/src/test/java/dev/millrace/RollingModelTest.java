package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compares OVER with a model that keeps every row and looks at all of them. */
class RollingModelTest {
  private static final int DISORDER_SECONDS = 40;
  private static final String QUERY =
      """
      SELECT id,
        sum(amount) OVER (PARTITION BY card ORDER BY ts RANGE INTERVAL 90 SECONDS PRECEDING),
        sum(amount) OVER (PARTITION BY card ORDER BY ts RANGE BETWEEN INTERVAL 60 SECONDS PRECEDING AND INTERVAL 5 SECONDS PRECEDING),
        sum(amount) OVER (PARTITION BY card ORDER BY ts),
        sum(amount) OVER (PARTITION BY card ORDER BY CAST(ts AS BIGINT) RANGE 7 PRECEDING),
        sum(amount) OVER (PARTITION BY card ORDER BY ts, id DESC ROWS BETWEEN 30 PRECEDING AND 2 PRECEDING),
        sum(amount) OVER (PARTITION BY card ORDER BY ts, id DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
        sum(amount) OVER (PARTITION BY card ORDER BY ts, id DESC ROWS 3 PRECEDING),
        lag(amount, 2, -1) OVER ordered, row_number() OVER ordered
        %s
      FROM payments WINDOW ordered AS (PARTITION BY card ORDER BY ts, id DESC)""";

  private record Payment(int id, int card, int shop, long millis, @Nullable Long amount) {}

  @ParameterizedTest
  @CsvSource({"1, true", "2, true", "3, true", "4, false", "5, false", "6, false"})
  void agreesWithTheModel(long seed, boolean waits) {
    Random random = new Random(seed);
    Session session = Session.builder().build();
    session
        .readStream()
        .format("memory")
        .name("in")
        .schema("id INT, card INT, shop INT, ts TIMESTAMP, amount BIGINT")
        .load()
        .withWatermark("ts", DISORDER_SECONDS + " seconds")
        .createOrReplaceTempView("payments");
    // After a change of key, the order of arrival depends on the schedule.
    DataFrame query =
        session.sql(
            QUERY.formatted(
                waits
                    ? ", sum(amount) OVER (PARTITION BY shop ORDER BY ts RANGE INTERVAL 20 SECONDS PRECEDING)"
                    : ""));
    List<Payment> sent = new ArrayList<>();
    try (FlowDriver driver =
        FlowDriver.of(query)
            .seed(seed)
            .partitions(waits ? 3 : 1)
            .config("millrace.over.emit", waits ? "watermark" : "immediate")
            .start()) {
      for (int id = 0; id < 1_200; id++) {
        long millis =
            (id / 2 - (random.nextBoolean() ? 0 : random.nextInt(2 * DISORDER_SECONDS))) * 500L;
        Payment payment =
            new Payment(
                id,
                random.nextInt(1 + random.nextInt(4)),
                random.nextInt(5),
                millis,
                random.nextInt(8) == 0 ? null : (long) random.nextInt(1_000_000));
        sent.add(payment);
        driver.send(
            "in",
            id,
            payment.card(),
            payment.shop(),
            Instant.ofEpochMilli(millis),
            payment.amount());
        if (random.nextInt(100) == 0) {
          driver.checkpoint();
        }
        if (random.nextInt(300) == 0) {
          driver.restore(1 + random.nextInt(4));
        }
      }
      driver.endInput();
      assertThat(
              driver.output().stream()
                  .sorted(Comparator.comparing(row -> row.getInt(0)))
                  .map(Row::values))
          .containsExactlyElementsOf(
              sent.stream()
                  .map(row -> expected(row, waits ? sent : sent.subList(0, row.id() + 1), waits))
                  .toList());
    }
  }

  private static List<@Nullable Object> expected(Payment row, List<Payment> seen, boolean byShop) {
    List<Payment> card =
        seen.stream()
            .filter(other -> other.card() == row.card())
            .sorted(
                Comparator.comparingLong(Payment::millis).thenComparingInt(other -> -other.id()))
            .toList();
    int rank = card.indexOf(row);
    long second = Math.floorDiv(row.millis(), 1_000) * 1_000;
    List<@Nullable Object> values = new ArrayList<>();
    values.add(row.id());
    values.add(range(card, row.millis() - 90_000, row.millis()));
    values.add(range(card, row.millis() - 60_000, row.millis() - 5_000));
    values.add(range(card, Long.MIN_VALUE, row.millis()));
    values.add(range(card, second - 7_000, second + 999));
    values.add(sum(card.subList(Math.max(0, rank - 30), Math.max(0, rank - 1))));
    values.add(sum(card.subList(0, rank)));
    values.add(sum(card.subList(Math.max(0, rank - 3), rank + 1)));
    values.add(rank < 2 ? Long.valueOf(-1) : card.get(rank - 2).amount());
    values.add(rank + 1);
    if (byShop) {
      values.add(
          range(
              seen.stream().filter(other -> other.shop() == row.shop()).toList(),
              row.millis() - 20_000,
              row.millis()));
    }
    return values;
  }

  private static @Nullable Long range(List<Payment> rows, long first, long last) {
    return sum(rows.stream().filter(row -> first <= row.millis() && row.millis() <= last).toList());
  }

  private static @Nullable Long sum(List<Payment> rows) {
    return rows.stream()
        .map(Payment::amount)
        .filter(Objects::nonNull)
        .reduce(Long::sum)
        .orElse(null);
  }
}
