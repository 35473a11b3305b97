package dev.millrace.internal.library;

import static dev.millrace.internal.function.Evaluation.SQL;
import static dev.millrace.internal.function.Evaluation.expression;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.codegen.ProgramCompiler;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.StructType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TimeAndMathTest {
  private static final StructType INPUT =
      (StructType) Evaluation.type("t TIMESTAMP, x DOUBLE, n INT, d DECIMAL(12,3), s STRING");
  private static final Expr TIME = column(0);
  private static final Expr REAL = column(1);
  private static final Expr WHOLE = column(2);
  private static final Expr AMOUNT = column(3);
  private static final Expr TEXT = column(4);
  private static final Row ROW =
      JavaValues.toRow(
          List.of(
              Instant.parse("2025-03-07T21:05:01Z"),
              12.3456,
              0,
              new BigDecimal("-7.125"),
              "07.03.2025"),
          INPUT);

  @Test
  void weeksAreThoseOfIso8601() {
    for (int day = -150_000; day < 150_000; day += 3) {
      LocalDate date = LocalDate.ofEpochDay(day);
      assertThat(DateFields.yearOfWeek(day) * 100 + DateFields.weekOfYear(day))
          .isEqualTo(
              date.get(IsoFields.WEEK_BASED_YEAR) * 100
                  + date.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    }
  }

  @Test
  void roundsDoublesAsTheirDigitsRound() {
    Random random = new Random(5);
    for (int scale = -3; scale < 8; scale++) {
      Program program =
          Program.project(
              INPUT, List.of(expression("round", REAL, scale), expression("bround", REAL, scale)));
      RowFunction function = Evaluation.compile(program);
      for (int i = 0; i < 1_000; i++) {
        BigDecimal value = BigDecimal.valueOf(random.nextInt() / 5 * 5L, random.nextInt(12));
        assertThat(Evaluation.apply(function, program, null, value.doubleValue(), null, null, null))
            .as("%s to %s", value, scale)
            .containsExactly(
                value.setScale(scale, RoundingMode.HALF_UP).doubleValue(),
                value.setScale(scale, RoundingMode.HALF_EVEN).doubleValue());
      }
    }
  }

  @Test
  void thePresentIsTheTasksClockAtEachRow() {
    Expressions tokyo = new Expressions(ZoneId.of("Asia/Tokyo"), Evaluation::type);
    AtomicLong clock = new AtomicLong();
    List<Expr> calls =
        Stream.of("current_timestamp", "current_date", "localtimestamp", "unix_timestamp")
            .map(name -> tokyo.call(name))
            .toList();
    RowFunction function =
        ProgramCompiler.compile(Program.project(INPUT, calls))
            .newFunction(new FunctionContext(() -> {}, clock::get));
    for (long hour : new long[] {14, 15}) {
      clock.set(hour * Micros.PER_HOUR);
      Row row = requireNonNull(function.apply(ROW));
      assertThat(IntStream.range(0, calls.size()).mapToLong(row::getLong).toArray())
          .containsExactly(clock.get(), (hour + 9) / 24, (hour + 9) * Micros.PER_HOUR, hour * 3600);
    }
  }

  @Test
  void aRandomNumberIsDrawnOnceForEachRow() {
    RowFunction function =
        Evaluation.compile(
            Program.project(
                INPUT,
                List.of(
                    expression(
                        "abs",
                        expression(
                            "round",
                            SQL.cast(expression("randn", 1), new DecimalType(9, 6)),
                            5)))));
    long[] draws =
        LongStream.generate(() -> requireNonNull(function.apply(ROW)).getLong(0))
            .limit(100)
            .toArray();
    assertThat(LongStream.of(draws).min().orElseThrow()).isNotNegative();
    assertThat(LongStream.of(draws).distinct().count()).isGreaterThan(90);
  }

  @Test
  void aWrongConstantIsRefusedBeforeAnyRow() {
    assertThatThrownBy(() -> expression("from_utc_timestamp", TIME, "Europe/Pariss"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("'Europe/Pariss'");
    assertThatThrownBy(() -> expression("to_date", TEXT, "YYYY"))
        .isInstanceOf(AnalysisException.class);
  }

  static Stream<Expr> commonCalls() {
    return Stream.of(
        expression("hour", TIME),
        expression("weekofyear", TIME),
        expression("extract", "second", TIME),
        expression("date_trunc", "week", TIME),
        expression("date_add", TIME, WHOLE),
        expression("months_between", TIME, TIME),
        expression("timestampadd", "month", WHOLE, TIME),
        expression("timestampdiff", "year", TIME, TIME),
        expression("date_format", TIME, "yyyy-MM-dd HH:mm"),
        expression("to_timestamp", TEXT, "dd.MM.yyyy"),
        expression("try_to_timestamp", TEXT, "HH:mm"),
        expression("from_utc_timestamp", TIME, "Europe/Berlin"),
        expression("unix_millis", TIME),
        expression("timestamp_seconds", AMOUNT),
        expression("make_timestamp", 2025, 3, 7, WHOLE, 0, 0),
        expression("round", REAL, 2),
        expression("round", AMOUNT, 2),
        expression("ceil", REAL),
        expression("abs", AMOUNT),
        expression("ln", REAL),
        expression("exp", REAL),
        expression("power", REAL, 2),
        expression("greatest", AMOUNT, WHOLE),
        expression("nullif", WHOLE, 1),
        expression("try_divide", AMOUNT, WHOLE),
        expression("try_add", WHOLE, 1));
  }

  @ParameterizedTest
  @MethodSource("commonCalls")
  void allocatesNothing(Expr call) {
    RowFunction function = Evaluation.compile(Program.project(INPUT, List.of(call)));
    assertThat(Allocations.bytesPerRun(() -> function.apply(ROW))).as("%s", call).isLessThan(1);
  }

  private static Expr column(int index) {
    return new ColumnRef(index, INPUT.type(index));
  }
}
