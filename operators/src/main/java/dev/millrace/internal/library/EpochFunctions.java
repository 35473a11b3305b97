package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.arithmetic.DatetimeMath;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.Integrals;
import dev.millrace.internal.types.TypeCoercion;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Dates and timestamps as counts since 1970, and back. */
public final class EpochFunctions {
  private EpochFunctions() {}

  @SqlFunction(
      name = "timestamp_seconds",
      summary = "The timestamp that many seconds after 1970-01-01 00:00:00 UTC.",
      example = "timestamp_seconds(86400.5)",
      result = "1970-01-02 00:00:00.5")
  public static Expr timestampSeconds(Expressions sql, Expr seconds) {
    DataType type = seconds.type();
    if (TypeCoercion.isFloating(type)) {
      return sql.invoke(
          "timestamp_seconds",
          EpochFunctions.class,
          "ofFloatingSeconds",
          AtomicType.TIMESTAMP,
          seconds);
    }
    if (type instanceof DecimalType) {
      return sql.invoke(
          "timestamp_seconds",
          EpochFunctions.class,
          "ofDecimalSeconds",
          AtomicType.TIMESTAMP,
          seconds);
    }
    if (!TypeCoercion.isIntegral(type) && type != AtomicType.VOID) {
      throw TypeErrors.unexpectedInput("timestamp_seconds", 0, "NUMERIC", seconds);
    }
    return sql.invoke(
        "timestamp_seconds", EpochFunctions.class, "ofSeconds", AtomicType.TIMESTAMP, seconds);
  }

  public static long ofSeconds(long seconds) {
    return toMicros(seconds, Micros.PER_SECOND);
  }

  public static @Nullable Value ofFloatingSeconds(double seconds, @Scratch Value out) {
    return Double.isFinite(seconds) ? out.setLong((long) (seconds * Micros.PER_SECOND)) : null;
  }

  public static long ofDecimalSeconds(Decimal seconds, @Scratch Decimal micros) {
    if (Decimals.compare(
            Decimals.rescale(seconds, Micros.DIGITS, RoundingMode.DOWN, micros), seconds)
        != 0) {
      throw new MillraceException(
          "INVALID_FRACTION_OF_SECOND",
          "%s seconds is finer than the microseconds of a timestamp. Round it to 6 digits."
              .formatted(seconds.toBigDecimal().toPlainString()));
    }
    if (!micros.isCompact()) {
      throw DatetimeMath.outOfRange("a timestamp");
    }
    return micros.unscaledLong();
  }

  @SqlFunction(
      name = "timestamp_millis",
      summary = "The timestamp that many milliseconds after 1970-01-01 00:00:00 UTC.",
      example = "timestamp_millis(1500)",
      result = "1970-01-01 00:00:01.5")
  @Sql("timestamp")
  public static long timestampMillis(@Sql("integral") long millis) {
    return toMicros(millis, Micros.PER_MILLI);
  }

  @SqlFunction(
      name = "timestamp_micros",
      summary = "The timestamp that many microseconds after 1970-01-01 00:00:00 UTC.",
      example = "timestamp_micros(1500)",
      result = "1970-01-01 00:00:00.0015")
  @Sql("timestamp")
  public static long timestampMicros(@Sql("integral") long micros) {
    return micros;
  }

  @SqlFunction(
      name = "unix_seconds",
      summary = "Whole seconds since 1970-01-01 00:00:00 UTC.",
      example = "unix_seconds(TIMESTAMP '1970-01-01 00:01:00.9Z')",
      result = "60")
  public static Expr unixSeconds(Expressions sql, Expr timestamp) {
    return count(sql, "unix_seconds", timestamp, Micros.PER_SECOND);
  }

  @SqlFunction(
      name = "unix_millis",
      summary = "Whole milliseconds since 1970-01-01 00:00:00 UTC.",
      example = "unix_millis(TIMESTAMP '1969-12-31 23:59:59.9995Z')",
      result = "-1")
  public static Expr unixMillis(Expressions sql, Expr timestamp) {
    return count(sql, "unix_millis", timestamp, Micros.PER_MILLI);
  }

  @SqlFunction(
      name = "unix_micros",
      summary = "Microseconds since 1970-01-01 00:00:00 UTC.",
      example = "unix_micros(TIMESTAMP '1970-01-01 00:00:01Z')",
      result = "1000000")
  public static Expr unixMicros(Expressions sql, Expr timestamp) {
    return count(sql, "unix_micros", timestamp, 1);
  }

  public static long wholeUnits(long micros, long unit) {
    return Math.floorDiv(micros, unit);
  }

  @SqlFunction(
      name = "unix_date",
      summary = "Days since 1970-01-01.",
      example = "unix_date(DATE '1970-02-01')",
      result = "31")
  public static Expr unixDate(Expr date) {
    if (date.type() != AtomicType.DATE && date.type() != AtomicType.VOID) {
      throw TypeErrors.unexpectedInput("unix_date", 0, "DATE", date);
    }
    return Retype.of(date, AtomicType.INT);
  }

  @SqlFunction(
      name = "date_from_unix_date",
      summary = "The date that many days after 1970-01-01.",
      example = "date_from_unix_date(31)",
      result = "1970-02-01")
  @Sql("date")
  public static int dateFromUnixDate(int days) {
    return days;
  }

  private static Expr count(Expressions sql, String function, Expr timestamp, long unit) {
    DataType type = timestamp.type();
    if (type != AtomicType.TIMESTAMP
        && type != AtomicType.TIMESTAMP_NTZ
        && type != AtomicType.VOID) {
      throw TypeErrors.unexpectedInput(function, 0, "TIMESTAMP", timestamp);
    }
    return sql.invoke(
        function,
        EpochFunctions.class,
        "wholeUnits",
        AtomicType.BIGINT,
        timestamp,
        Literal.of(unit, AtomicType.BIGINT));
  }

  private static long toMicros(long count, long unit) {
    if (Integrals.productOverflows(count, unit)) {
      throw DatetimeMath.outOfRange("a timestamp");
    }
    return count * unit;
  }
}
