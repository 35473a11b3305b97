package dev.millrace.internal.api;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.FLOAT;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.SMALLINT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP_NTZ;
import static dev.millrace.internal.types.AtomicType.TINYINT;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives Java values the SQL types that Spark's {@code lit} gives them. */
public final class JavaLiterals {
  private static final Map<Class<?>, DataType> TYPES =
      Map.ofEntries(
          Map.entry(Boolean.class, BOOLEAN),
          Map.entry(Byte.class, TINYINT),
          Map.entry(Short.class, SMALLINT),
          Map.entry(Integer.class, INT),
          Map.entry(Long.class, BIGINT),
          Map.entry(Float.class, FLOAT),
          Map.entry(Double.class, DOUBLE),
          Map.entry(String.class, STRING),
          Map.entry(byte[].class, BINARY),
          Map.entry(LocalDate.class, DATE),
          Map.entry(Instant.class, TIMESTAMP),
          Map.entry(LocalDateTime.class, TIMESTAMP_NTZ),
          Map.entry(Duration.class, IntervalType.DAY_TIME),
          Map.entry(Period.class, IntervalType.YEAR_MONTH));

  private JavaLiterals() {}

  public static Expression of(@Nullable Object value) {
    if (value == null) {
      return Expression.Constant.of(null, VOID);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal(decimal.setScale(Math.max(0, decimal.scale())));
    }
    DataType type = TYPES.get(value.getClass());
    if (type == null) {
      throw new AnalysisException(
          "UNSUPPORTED_FEATURE.LITERAL_TYPE",
          "A %s cannot be a literal. Use a number, a string, a boolean, bytes or a java.time value."
              .formatted(value.getClass().getName()));
    }
    return Expression.Constant.of(value, type);
  }

  private static Expression decimal(BigDecimal value) {
    int precision = Math.max(value.precision(), value.scale());
    if (precision > DecimalType.MAX_PRECISION) {
      throw new AnalysisException(
          "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
          "A decimal literal has %d digits. Round it to at most %d."
              .formatted(precision, DecimalType.MAX_PRECISION));
    }
    return Expression.Constant.of(value, new DecimalType(precision, value.scale()));
  }
}
