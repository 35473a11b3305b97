package dev.millrace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.processor.UserCode;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Converts between the engine's rows and the {@link Row}s and values of users' code. */
final class Rows {
  private Rows() {}

  static Row toPublic(dev.millrace.internal.row.Row row, StructType type) {
    return struct(JavaValues.toList(row, type), type);
  }

  static List<Row> toPublic(List<dev.millrace.internal.row.Row> rows, StructType type) {
    return rows.stream().map(row -> toPublic(row, type)).toList();
  }

  /** Calls users' code now, and converts its results as they are read. */
  static Iterator<dev.millrace.internal.row.Row> results(
      String who, StructType type, Callable<Iterator<Row>> code) {
    Iterator<Row> rows = UserCode.call(who, code);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return UserCode.call(who, rows::hasNext);
      }

      @Override
      public dev.millrace.internal.row.Row next() {
        return toInternal(UserCode.call(who, rows::next), type, "a returned row");
      }
    };
  }

  /** A value of {@link JavaValues}, with each struct as a {@link Row}. */
  static @Nullable Object publicValue(@Nullable Object value, DataType type) {
    if (value instanceof List<?> fields && type instanceof StructType struct) {
      return struct(fields, struct);
    }
    if (value instanceof List<?> elements && type instanceof ArrayType array) {
      List<@Nullable Object> converted = new ArrayList<>();
      elements.forEach(element -> converted.add(publicValue(element, array.element())));
      return converted;
    }
    if (value instanceof Map<?, ?> entries && type instanceof MapType map) {
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      entries.forEach(
          (key, each) ->
              converted.put(publicValue(key, map.key()), publicValue(each, map.value())));
      return converted;
    }
    return value;
  }

  private static Row struct(List<?> fields, StructType type) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < type.size(); i++) {
      values.add(publicValue(fields.get(i), type.type(i)));
    }
    return new Row(type.names(), values);
  }

  /** Takes in {@code place} what errors call the row, as in "a row sent to `events`". */
  static dev.millrace.internal.row.Row toInternal(Row row, StructType type, String place) {
    return JavaValues.toRow(fields(row, type, place), type);
  }

  /** A user's value, checked against the type, as {@link JavaValues} takes it. */
  static @Nullable Object internalValue(@Nullable Object value, DataType type, String place) {
    if (value == null) {
      return null;
    }
    if (type instanceof StructType struct && value instanceof Row row) {
      return fields(row, struct, place);
    }
    if (type instanceof StructType struct && value instanceof List<?> list) {
      return fields(new Row(List.of(), list), struct, place);
    }
    if (type instanceof ArrayType array && value instanceof Collection<?> elements) {
      List<@Nullable Object> converted = new ArrayList<>();
      elements.forEach(element -> converted.add(internalValue(element, array.element(), place)));
      return converted;
    }
    if (type instanceof MapType map && value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
      entries.forEach(
          (key, each) -> {
            Object checked = internalValue(key, map.key(), place);
            if (checked == null) {
              throw new MillraceException(
                  "NULL_MAP_KEY", "A map in %s has a NULL key.".formatted(place));
            }
            converted.put(checked, internalValue(each, map.value(), place));
          });
      return converted;
    }
    Object scalar = scalar(value, type);
    if (scalar == null) {
      throw new MillraceException(
          "ROW_VALUE_TYPE_MISMATCH",
          "The %s given for %s does not fit the type %s."
              .formatted(value.getClass().getSimpleName(), place, type.simpleString()));
    }
    return scalar;
  }

  private static List<@Nullable Object> fields(Row row, StructType type, String place) {
    boolean byName = !row.fieldNames().isEmpty() && !row.fieldNames().equals(type.names());
    if (!byName && row.size() != type.size()) {
      throw new MillraceException(
          "ROW_SIZE_MISMATCH",
          "There are %d values in %s, which needs one for each of %s."
              .formatted(row.size(), place, type.names()));
    }
    List<@Nullable Object> values = new ArrayList<>(Collections.nCopies(type.size(), null));
    for (int i = 0; i < row.size(); i++) {
      int index = byName ? type.indexOf(row.fieldNames().get(i)) : i;
      if (index < 0) {
        throw new MillraceException(
            "FIELD_NOT_FOUND",
            "The field `%s` of %s is not one of %s."
                .formatted(row.fieldNames().get(i), place, type.names()));
      }
      values.set(
          index,
          internalValue(row.get(i), type.type(index), "`" + type.name(index) + "` of " + place));
    }
    return values;
  }

  /** Null if the value does not fit. */
  private static @Nullable Object scalar(Object value, DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal(value, decimal);
    }
    if (type instanceof IntervalType interval) {
      return (interval.isYearMonth() ? value instanceof Period : value instanceof Duration)
          ? value
          : null;
    }
    if (!(type instanceof AtomicType atomic)) {
      return null;
    }
    if (atomic == AtomicType.BINARY && value instanceof String text) {
      return text.getBytes(UTF_8);
    }
    return fits(value, atomic) ? value : null;
  }

  private static boolean fits(Object value, AtomicType type) {
    return switch (type) {
      case VOID -> false;
      case BOOLEAN -> value instanceof Boolean;
      case TINYINT -> isInteger(value, Byte.MAX_VALUE);
      case SMALLINT -> isInteger(value, Short.MAX_VALUE);
      case INT -> isInteger(value, Integer.MAX_VALUE);
      case BIGINT -> isInteger(value, Long.MAX_VALUE);
      case FLOAT, DOUBLE -> value instanceof Number;
      case STRING -> value instanceof String;
      case BINARY -> value instanceof byte[];
      case DATE -> value instanceof LocalDate;
      case TIMESTAMP -> value instanceof Instant;
      case TIMESTAMP_NTZ -> value instanceof LocalDateTime;
    };
  }

  private static @Nullable BigDecimal decimal(Object value, DecimalType type) {
    if (!(value instanceof Number number) || !Double.isFinite(number.doubleValue())) {
      return null;
    }
    BigDecimal scaled =
        new BigDecimal(number.toString()).setScale(type.scale(), RoundingMode.HALF_UP);
    return scaled.precision() <= type.precision() ? scaled : null;
  }

  private static boolean isInteger(Object value, long max) {
    if (!(value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte)) {
      return false;
    }
    long number = ((Number) value).longValue();
    return number <= max && number >= -max - 1;
  }
}
