package dev.millrace.internal.aggregate;

import static dev.millrace.internal.aggregate.CellsFixture.VALUE;
import static dev.millrace.internal.aggregate.CellsFixture.cell;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CellsTest {
  private static final int CELLS = 4;

  private record Case(
      String function,
      boolean distinct,
      List<Object> arguments,
      Function<List<Long>, Object> model) {
    CellsFixture start() {
      return new CellsFixture(function, distinct, arguments.toArray());
    }

    @Override
    public String toString() {
      return function + (distinct ? " DISTINCT" : "");
    }
  }

  static Stream<Case> cases() {
    Expr text = Evaluation.expression("string", VALUE);
    return Stream.of(
        new Case("count", true, List.of(text, VALUE), rows -> rows.stream().distinct().count()),
        new Case(
            "sum", true, List.of(VALUE), rows -> rows.stream().distinct().mapToLong(v -> v).sum()),
        new Case("collect_list", false, List.of(VALUE), rows -> rows),
        new Case(
            "collect_set",
            false,
            List.of(text),
            rows -> rows.stream().distinct().map(String::valueOf).toList()),
        new Case("first", false, List.of(VALUE), rows -> rows.get(0)),
        new Case("last", false, List.of(VALUE), rows -> rows.get(rows.size() - 1)),
        new Case(
            "min_by", false, List.of(text, VALUE), rows -> String.valueOf(Collections.min(rows))),
        new Case(
            "max_by",
            false,
            List.of(VALUE, VALUE, 700),
            rows -> rows.stream().sorted(Comparator.reverseOrder()).limit(700).toList()),
        new Case(
            "approx_percentile",
            false,
            List.of(VALUE, 0.5),
            rows -> rows.stream().sorted().toList().get((rows.size() - 1) / 2)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void anyOrderOfAddingGatheringAndMergingGivesTheModelsAnswer(Case aggregate) {
    Random random = new Random(4);
    CellsFixture fixture = aggregate.start();
    Cells cells = fixture.cells;
    List<List<Long>> model = Stream.<List<Long>>generate(ArrayList::new).limit(CELLS).toList();
    for (int step = 0; step < 4000; step++) {
      int one = random.nextInt(CELLS);
      int other = (one + 1 + random.nextInt(CELLS - 1)) % CELLS;
      int choice = random.nextInt(200);
      if (choice == 0) {
        cells.merge(0, cell(one), cell(other));
        model.get(one).addAll(model.get(other));
        model.get(other).clear();
      } else if (choice < 5) {
        cells.startGathering();
        cells.gather(0, cell(one));
        cells.gather(0, cell(other));
        check(
            aggregate,
            fixture.answer(cells.gathered()),
            Stream.concat(model.get(one).stream(), model.get(other).stream()).toList());
      } else {
        long value = random.nextInt(3000) - 1000;
        model.get(one).add(value);
        Row changed = cells.update(0, cell(one), fixture.partial(value));
        if (choice < 20) {
          check(
              aggregate,
              changed == null ? fixture.answer(one) : fixture.answer(changed),
              model.get(one));
        }
      }
    }
    for (int number = 0; number < CELLS; number++) {
      check(aggregate, fixture.answer(number), model.get(number));
      cells.remove(0, cell(number));
    }
    assertThat(fixture.entries).isEmpty();
  }

  private static void check(Case aggregate, @Nullable Object answer, List<Long> rows) {
    assertThat(answer).isEqualTo(rows.isEmpty() ? null : aggregate.model().apply(rows));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aRowWritesLittleHoweverLargeItsGroupIs(Case aggregate) {
    CellsFixture fixture = aggregate.start();
    LongStream.range(0, 10_000).forEach(value -> fixture.add(0, value));
    assertThat(fixture.bytesWritten / 10_000).isLessThan(2048);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void mergingAllocatesNothing(Case aggregate) {
    CellsFixture fixture = aggregate.start();
    PartialResults partials = new PartialResults(fixture.parts);
    Row earlier = fixture.partial(1).copy();
    Row later = fixture.partial(2).copy();
    assertThat(Allocations.bytesPerRun(() -> partials.merge(earlier, later))).isLessThan(1);
  }

  @Test
  void anOverflowLeavesTheSetAsItWas() {
    CellsFixture sum = new CellsFixture("sum", true, VALUE);
    sum.add(0, Long.MAX_VALUE);
    Evaluation.assertFails("ARITHMETIC_OVERFLOW", () -> sum.add(0, 1));
    sum.add(0, -5);
    sum.add(0, 1);
    assertThat(sum.answer(0)).isEqualTo(Long.MAX_VALUE - 4);
  }

  @Test
  void varianceKeepsItsDigitsFarFromZero() {
    CellsFixture variance = new CellsFixture("var_pop", false, VALUE);
    IntStream.range(0, 1000).forEach(i -> variance.add(i % 3 == 0 ? 0 : 1, 1_000_000_000L + i % 2));
    variance.cells.merge(0, cell(0), cell(1));
    assertThat((Double) variance.answer(0))
        .isCloseTo(0.25, org.assertj.core.data.Offset.offset(1e-6));
  }

  /** Spark 4.3 gave these for {@code range(count)}; at 2,000 it corrects a bias from its tables. */
  @ParameterizedTest
  @CsvSource({"300, 296, 0", "1000, 1026, 0", "2000, 1947, 10", "5000, 4671, 0", "50000, 50113, 0"})
  void distinctEstimatesAreSparks(int count, long sparks, long tolerance) {
    CellsFixture sketch = new CellsFixture("approx_count_distinct", false, VALUE);
    IntStream.range(0, count).forEach(i -> sketch.add(i % 7 == 0 ? 0 : 1, i));
    sketch.cells.merge(0, cell(0), cell(1));
    assertThat((Long) sketch.answer(0)).isBetween(sparks - tolerance, sparks + tolerance);
  }

  @Test
  void aFinerSketchIsCloser() {
    CellsFixture sketch = new CellsFixture("approx_count_distinct", false, VALUE, 0.005);
    IntStream.range(0, 60_000).forEach(i -> sketch.add(0, i % 40_000));
    assertThat((Long) sketch.answer(0)).isBetween(39_400L, 40_600L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rising", "falling", "shuffled"})
  void percentilesKeepTheirAccuracyInLittleRoom(String order) {
    int count = 50_000;
    int accuracy = 100;
    List<Long> values = new ArrayList<>(LongStream.rangeClosed(1, count).boxed().toList());
    if (order.equals("falling")) {
      Collections.reverse(values);
    } else if (order.equals("shuffled")) {
      Collections.shuffle(values, new Random(4));
    }
    List<Double> percentages = IntStream.rangeClosed(0, 50).mapToObj(i -> i / 50.0).toList();
    CellsFixture sketch =
        new CellsFixture(
            "approx_percentile",
            false,
            VALUE,
            Evaluation.literal(percentages, "array<double>"),
            accuracy);
    IntStream.range(0, count).forEach(i -> sketch.add(i % 5 == 0 ? 0 : 1, values.get(i)));
    sketch.cells.merge(0, cell(0), cell(1));

    List<?> found = (List<?>) requireNonNull(sketch.answer(0));
    for (int i = 0; i < percentages.size(); i++) {
      assertThat(Math.abs((Long) found.get(i) - percentages.get(i) * count))
          .isLessThanOrEqualTo(count / accuracy + 1);
    }
    assertThat(sketch.entries.values().stream().mapToInt(value -> value.length).sum())
        .isLessThan(24_000);
  }
}
