package dev.millrace.internal.library;

import static dev.millrace.internal.function.Evaluation.SQL;
import static dev.millrace.internal.function.Evaluation.call;
import static dev.millrace.internal.function.Evaluation.literal;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.collection.PositionSorter;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.StructType;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectionsTest {
  private static List<Integer> numbers(Random random, int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> random.nextInt(9) == 0 ? null : (Integer) random.nextInt(count))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 7, 64, 20_000})
  void setsAndSortsAgreeWithTheJdk(int count) {
    Random random = new Random(count);
    List<Integer> left = numbers(random, count);
    List<Integer> right = numbers(random, count / 2);
    Set<Integer> inRight = new HashSet<>(right);
    Expr a = literal(left, "array<int>");
    Expr b = literal(right, "array<int>");

    assertThat(call("array_union", a, b))
        .isEqualTo(Stream.concat(left.stream(), right.stream()).distinct().toList());
    assertThat(call("array_intersect", a, b))
        .isEqualTo(left.stream().distinct().filter(inRight::contains).toList());
    assertThat(call("array_except", a, b))
        .isEqualTo(left.stream().distinct().filter(x -> !inRight.contains(x)).toList());
    assertThat(call("array_sort", a))
        .isEqualTo(left.stream().sorted(Comparator.nullsLast(Comparator.naturalOrder())).toList());
  }

  @Test
  void sortingTakesFewComparisonsEvenIfTheyAreRandom() {
    Random random = new Random(1);
    int[] comparisons = {0};
    class Contrary extends PositionSorter {
      @Override
      protected boolean overtakes(int later, int earlier) {
        comparisons[0]++;
        return random.nextBoolean();
      }

      int[] run() {
        return sortPositions(1 << 14);
      }
    }

    assertThat(IntStream.of(new Contrary().run()).distinct().count()).isEqualTo(1 << 14);
    assertThat(comparisons[0]).isLessThanOrEqualTo(14 << 14);
  }

  @Test
  void daysOfASequenceFollowTheWallClock() {
    Expressions berlin = new Expressions(ZoneId.of("Europe/Berlin"), Evaluation::type);
    Expr days =
        berlin.call(
            "sequence",
            berlin.cast(literal("2025-03-29 12:00:00"), TIMESTAMP),
            berlin.cast(literal("2025-03-31 12:00:00"), TIMESTAMP));
    assertThat(Evaluation.evaluate(berlin.cast(days, STRING)))
        .isEqualTo("[2025-03-29 12:00:00, 2025-03-30 12:00:00, 2025-03-31 12:00:00]");
  }

  @Test
  void aSeedRepeatsAShuffle() {
    List<Integer> sorted = IntStream.range(0, 50).boxed().toList();
    Expr shuffled = SQL.call("shuffle", literal(sorted, "array<int>"), literal(7L));
    assertThat(Evaluation.evaluate(shuffled))
        .isEqualTo(Evaluation.evaluate(shuffled))
        .isNotEqualTo(sorted);
  }

  @Test
  void rowsAllocateNothing() {
    StructType schema = (StructType) Evaluation.type("tags array<string>, json string");
    Expr tags = new ColumnRef(0, schema.type(0));
    Expr distinct = SQL.call("array_distinct", tags);
    RowFunction function =
        Evaluation.compile(
            Program.project(
                schema,
                List.of(
                    SQL.call("sort_array", tags),
                    SQL.call("array_contains", tags, literal("b")),
                    SQL.call("array_except", tags, distinct),
                    SQL.call("map_from_arrays", distinct, distinct),
                    SQL.call(
                        "aggregate", tags, literal(""), SQL.lambda(2, values -> values.get(1))),
                    SQL.call(
                        "filter",
                        tags,
                        SQL.lambda(1, values -> SQL.call(">", values.get(0), literal("a")))),
                    SQL.call("get_json_object", new ColumnRef(1, STRING), literal("$.a[*].b")))));
    RowWriter writer = new RowWriter().start(2);
    JavaValues.set(writer, 0, schema.type(0), List.of("b", "a", "b"));
    Row input = writer.setBytes(1, Bytes.utf8("{\"a\":[{\"b\":1.5},{\"b\":\"x\"}]}")).finish();

    assertThat(Allocations.bytesPerRun(() -> function.apply(input))).isLessThan(1);
  }
}
