package dev.millrace.internal.library;

import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.time.Intervals;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.IntervalType.Unit;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** EXTRACT and date_part: a field, chosen by name, of a date, a timestamp or an interval. */
public final class Extract {
  private static final DataType SECONDS = new DecimalType(8, Micros.DIGITS);

  private Extract() {}

  @SqlFunction(
      name = "extract",
      aliases = {"date_part", "datepart"},
      summary =
          "A field of a date, a timestamp or an interval: YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, MINUTE or SECOND. date_part takes the field as a string.",
      example = "extract(SECOND FROM TIMESTAMP '2025-03-07 21:05:01.25')",
      result = "1.250000")
  public static Expr extract(
      Expressions sql, @Sql(value = "string", constant = true) Expr field, Expr source) {
    if (!(((Literal) field).value() instanceof String name)) {
      return Literal.of(null, AtomicType.DOUBLE);
    }
    String canonical = canonical(name.toUpperCase(Locale.ROOT));
    return source.type() instanceof IntervalType type
        ? ofInterval(sql, canonical, source, type)
        : ofMoment(sql, canonical, source);
  }

  public static int intervalField(long interval, long unitSize, long unitsInNext) {
    return (int) (interval / unitSize % unitsInNext);
  }

  public static Decimal intervalSeconds(long interval, @Scratch Decimal out) {
    return out.set(interval % Micros.PER_MINUTE, Micros.DIGITS);
  }

  private static String canonical(String field) {
    return switch (field) {
      case "Y", "YEARS", "YR", "YRS" -> "YEAR";
      case "QTR" -> "QUARTER";
      case "MON", "MONS", "MONTHS" -> "MONTH";
      case "W", "WEEKS" -> "WEEK";
      case "D", "DAYS" -> "DAY";
      case "DOW" -> "DAYOFWEEK";
      case "DOW_ISO" -> "DAYOFWEEK_ISO";
      case "H", "HOURS", "HR", "HRS" -> "HOUR";
      case "M", "MIN", "MINS", "MINUTES" -> "MINUTE";
      case "S", "SEC", "SECONDS", "SECS" -> "SECOND";
      default -> field;
    };
  }

  private static Expr ofMoment(Expressions sql, String field, Expr source) {
    return switch (field) {
      case "YEAR", "QUARTER", "MONTH", "DAY", "DAYOFWEEK", "HOUR", "MINUTE" ->
          sql.call(field, source);
      case "WEEK" -> sql.call("weekofyear", source);
      case "DOY" -> sql.call("dayofyear", source);
      case "DAYOFWEEK_ISO" ->
          sql.call("+", sql.call("weekday", source), Literal.of(1, AtomicType.INT));
      case "YEAROFWEEK" ->
          sql.invoke(
              "yearofweek",
              DateFields.class,
              "yearOfWeek",
              AtomicType.INT,
              sql.coerce("extract", 1, source, AtomicType.DATE));
      case "SECOND" ->
          sql.invoke(
              "second",
              DateFields.class,
              "secondWithFraction",
              SECONDS,
              sql.coerce("extract", 1, source, "timestamp|timestamp_ntz"));
      default ->
          throw noSuchField(
              field,
              source,
              "YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, MINUTE, SECOND");
    };
  }

  private static Expr ofInterval(Expressions sql, String field, Expr source, IntervalType type) {
    Set<Unit> units = EnumSet.range(type.start(), type.end());
    Unit unit =
        units.stream()
            .filter(candidate -> candidate.name().equals(field))
            .findFirst()
            .orElseThrow(
                () ->
                    noSuchField(
                        field, source, units.stream().map(Unit::name).collect(joining(", "))));
    return switch (unit) {
      case YEAR, DAY -> wholeUnits(sql, source, unit, Long.MAX_VALUE, AtomicType.INT);
      case MONTH -> wholeUnits(sql, source, unit, 12, AtomicType.TINYINT);
      case HOUR -> wholeUnits(sql, source, unit, 24, AtomicType.TINYINT);
      case MINUTE -> wholeUnits(sql, source, unit, 60, AtomicType.TINYINT);
      case SECOND -> sql.invoke("extract", Extract.class, "intervalSeconds", SECONDS, source);
    };
  }

  private static Expr wholeUnits(
      Expressions sql, Expr interval, Unit unit, long unitsInNext, DataType type) {
    return sql.invoke(
        "extract",
        Extract.class,
        "intervalField",
        type,
        interval,
        Literal.of(Intervals.size(unit), AtomicType.BIGINT),
        Literal.of(unitsInNext, AtomicType.BIGINT));
  }

  private static AnalysisException noSuchField(String field, Expr source, String fields) {
    return new AnalysisException(
        "INVALID_EXTRACT_FIELD",
        "A value of type %s has no field `%s`. Use one of %s."
            .formatted(source.type().sql(), field, fields));
  }
}
