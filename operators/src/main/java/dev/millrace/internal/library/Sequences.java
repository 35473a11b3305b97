package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.VOID;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.collection.ArrayLimit;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.ArgumentZone;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;

/** Arrays of evenly spaced integers, dates and timestamps. */
public final class Sequences {
  private Sequences() {}

  @SqlFunction(
      name = "sequence",
      summary =
          "Up to 10,000,000 integers, dates or timestamps from a start to a stop, both included. The step is an integer or an interval; by default 1 or one day, toward the stop.",
      example = "sequence(1, 7, 3)",
      result = "[1, 4, 7]")
  public static Expr sequence(Expressions sql, Expr start, Expr stop) {
    List<Expr> ends = unify(sql, List.of(start, stop));
    long unit = TypeCoercion.isDatetime(ends.get(0).type()) ? Micros.PER_DAY : 1;
    Expr step =
        sql.call(
            "if",
            sql.call("<=", ends.get(0), ends.get(1)),
            Literal.of(unit, BIGINT),
            Literal.of(-unit, BIGINT));
    return build(sql, ends, step);
  }

  @SqlFunction(name = "sequence")
  public static Expr sequence(Expressions sql, Expr start, Expr stop, Expr step) {
    boolean temporal = step.type() instanceof IntervalType;
    List<Expr> unified = unify(sql, temporal ? List.of(start, stop) : List.of(start, stop, step));
    if (temporal != TypeCoercion.isDatetime(unified.get(0).type())) {
      throw wrongTypes(List.of(start, stop, step));
    }
    return build(sql, unified, temporal ? step : unified.get(2));
  }

  private static List<Expr> unify(Expressions sql, List<Expr> arguments) {
    DataType common = sql.commonType(arguments.stream().map(Expr::type).toList()).orElse(VOID);
    if (!TypeCoercion.isIntegral(common) && !TypeCoercion.isDatetime(common)) {
      throw wrongTypes(arguments);
    }
    return sql.unify("sequence", arguments);
  }

  private static Expr build(Expressions sql, List<Expr> ends, Expr step) {
    DataType type = ends.get(0).type();
    String method =
        TypeCoercion.isIntegral(type)
            ? "integers"
            : step.type() instanceof IntervalType interval && interval.isYearMonth()
                ? "months"
                : type == DATE ? "dates" : "timestamps";
    return sql.invoke(
        "sequence", Sequences.class, method, new ArrayType(type), ends.get(0), ends.get(1), step);
  }

  public static Row integers(long start, long stop, long step, @Scratch RowWriter out) {
    out.start(length(start, stop, step));
    for (int i = 0; i < out.size(); i++) {
      out.setLong(i, start + i * step);
    }
    return out.finish();
  }

  public static Row dates(
      int start, int stop, long step, @Scratch ArgumentZone zone, @Scratch RowWriter out) {
    if (step / Micros.PER_DAY == 0) {
      throw new MillraceException(
          "ILLEGAL_SEQUENCE_BOUNDARIES",
          "A `sequence` of dates needs a step of at least one day. Cast them to TIMESTAMP for less.");
    }
    return step % Micros.PER_DAY == 0
        ? integers(start, stop, step / Micros.PER_DAY, out)
        : onTheWall(start, stop, 0, step, true, zone.get(), out);
  }

  public static Row timestamps(
      long start, long stop, long step, @Scratch ArgumentZone zone, @Scratch RowWriter out) {
    return step / Micros.PER_DAY == 0
        ? integers(start, stop, step, out)
        : onTheWall(start, stop, 0, step, false, zone.get(), out);
  }

  public static Row months(
      long start,
      long stop,
      int step,
      CallSite site,
      @Scratch ArgumentZone zone,
      @Scratch RowWriter out) {
    return step == 0
        ? integers(start, stop, 0, out)
        : onTheWall(start, stop, step, 0, site.argumentType(0) == DATE, zone.get(), out);
  }

  /**
   * Each element is reckoned from the start, so a short month or day does not shift the later ones.
   */
  private static Row onTheWall(
      long start, long stop, int months, long micros, boolean dates, Zone zone, RowWriter out) {
    long first;
    long last;
    try {
      first = dates ? zone.startOfDay((int) start) : start;
      last = dates ? zone.startOfDay((int) stop) : stop;
    } catch (ArithmeticException e) {
      throw new MillraceException(
          "DATETIME_OVERFLOW",
          "The dates of this `sequence` are past the range of TIMESTAMP. Use a step of whole days.",
          e);
    }
    boolean ascending = months > 0 || micros > 0;
    if (months == 0) {
      length(first, last, micros);
    } else {
      checkDirection(first, last, months); // All timestamps span fewer months than the limit.
    }
    out.start(0);
    long next = first;
    for (long i = 1; ascending ? next <= last : next >= last; i++) {
      out.setLong(out.add(), dates ? zone.dateAt(next) : next);
      try {
        next =
            months != 0
                ? zone.plusMonths(first, i * months)
                : Math.addExact(
                    zone.plusDays(first, i * (micros / Micros.PER_DAY)),
                    i * (micros % Micros.PER_DAY));
      } catch (ArithmeticException pastEveryTimestamp) {
        break;
      }
    }
    return out.finish();
  }

  private static int length(long start, long stop, long step) {
    checkDirection(start, stop, step);
    // The distance and the size of the step may each need all 64 bits.
    long steps =
        start == stop
            ? 0
            : Long.divideUnsigned(step > 0 ? stop - start : start - stop, step > 0 ? step : -step);
    return ArrayLimit.check(
        "sequence", "PARAMETER", steps < 0 || steps == Long.MAX_VALUE ? Long.MAX_VALUE : steps + 1);
  }

  private static void checkDirection(long start, long stop, long step) {
    if (start != stop && (step == 0 || (start < stop) != (step > 0))) {
      throw new MillraceException(
          "ILLEGAL_SEQUENCE_BOUNDARIES",
          "The step of `sequence` never leads from its start to its stop. Use a %s step."
              .formatted(start < stop ? "positive" : "negative"));
    }
  }

  private static AnalysisException wrongTypes(List<Expr> arguments) {
    return new AnalysisException(
        "DATATYPE_MISMATCH.SEQUENCE_WRONG_INPUT_TYPES",
        "`sequence` takes integers, or dates or timestamps and an interval, but it is given %s."
            .formatted(
                arguments.stream().map(argument -> argument.type().sql()).collect(joining(", "))));
  }
}
