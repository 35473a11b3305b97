package dev.millrace.internal.row;

import dev.millrace.internal.bytes.Bytes;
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
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Converts between row fields and ordinary Java objects, for literals and for users' code. Arrays
 * and structs are lists, maps are maps, and the rest is as in Spark with java.time.
 */
public final class JavaValues {
  private JavaValues() {}

  public static List<@Nullable Object> toList(Row row, StructType type) {
    return toList(row, type::type);
  }

  public static Row toRow(List<? extends @Nullable Object> values, StructType type) {
    return toRow(values, type::type);
  }

  public static @Nullable Object get(Row row, int index, DataType type) {
    if (row.isNull(index)) {
      return null;
    }
    if (type instanceof AtomicType atomic) {
      return getAtomic(row, index, atomic);
    }
    if (type instanceof DecimalType decimal) {
      return row.getDecimal(index, decimal.scale(), new Decimal()).toBigDecimal();
    }
    if (type instanceof IntervalType interval) {
      return interval.isYearMonth()
          ? Period.ofMonths(row.getInt(index)).normalized()
          : Duration.of(row.getLong(index), ChronoUnit.MICROS);
    }
    Row nested = row.getRow(index, new Row());
    if (type instanceof MapType map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = 0; i < nested.size(); i += 2) {
        entries.put(get(nested, i, map.key()), get(nested, i + 1, map.value()));
      }
      return entries;
    }
    return toList(nested, memberTypes(type));
  }

  /** The value must be of the class that {@link #get} gives for the type; any Number will do. */
  public static void set(RowWriter writer, int index, DataType type, @Nullable Object value) {
    if (value == null) {
      writer.setNull(index);
    } else if (type instanceof AtomicType atomic) {
      setAtomic(writer, index, atomic, value);
    } else if (type instanceof DecimalType decimal) {
      BigDecimal scaled = ((BigDecimal) value).setScale(decimal.scale(), RoundingMode.HALF_UP);
      writer.setDecimal(index, new Decimal().set(scaled));
    } else if (type instanceof IntervalType interval) {
      writer.setLong(
          index,
          interval.isYearMonth()
              ? ((Period) value).toTotalMonths()
              : TimeUnit.MICROSECONDS.convert((Duration) value));
    } else if (type instanceof MapType map) {
      RowWriter entries = new RowWriter().start(0);
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        set(entries, entries.add(), map.key(), entry.getKey());
        set(entries, entries.add(), map.value(), entry.getValue());
      }
      writer.setRow(index, entries.finish());
    } else {
      writer.setRow(index, toRow((List<?>) value, memberTypes(type)));
    }
  }

  private static IntFunction<DataType> memberTypes(DataType type) {
    return type instanceof ArrayType array ? i -> array.element() : ((StructType) type)::type;
  }

  private static List<@Nullable Object> toList(Row row, IntFunction<DataType> types) {
    List<@Nullable Object> values = new ArrayList<>(row.size());
    for (int i = 0; i < row.size(); i++) {
      values.add(get(row, i, types.apply(i)));
    }
    return values;
  }

  private static Row toRow(List<? extends @Nullable Object> values, IntFunction<DataType> types) {
    RowWriter writer = new RowWriter().start(values.size());
    for (int i = 0; i < values.size(); i++) {
      set(writer, i, types.apply(i), values.get(i));
    }
    return writer.finish();
  }

  private static @Nullable Object getAtomic(Row row, int index, AtomicType type) {
    return switch (type) {
      case VOID -> null;
      case BOOLEAN -> Boolean.valueOf(row.getBoolean(index));
      case TINYINT -> Byte.valueOf((byte) row.getInt(index));
      case SMALLINT -> Short.valueOf((short) row.getInt(index));
      case INT -> Integer.valueOf(row.getInt(index));
      case BIGINT -> Long.valueOf(row.getLong(index));
      case FLOAT -> Float.valueOf(row.getFloat(index));
      case DOUBLE -> Double.valueOf(row.getDouble(index));
      case STRING -> row.getBytes(index, new Bytes()).toString();
      case BINARY -> row.getBytes(index, new Bytes()).toArray();
      case DATE -> LocalDate.ofEpochDay(row.getInt(index));
      case TIMESTAMP -> instant(row.getLong(index));
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(row.getLong(index)), ZoneOffset.UTC);
    };
  }

  private static void setAtomic(RowWriter writer, int index, AtomicType type, Object value) {
    switch (type) {
      case VOID -> writer.setNull(index);
      case BOOLEAN -> writer.setBoolean(index, (Boolean) value);
      case TINYINT, SMALLINT, INT, BIGINT -> writer.setLong(index, ((Number) value).longValue());
      case FLOAT -> writer.setFloat(index, ((Number) value).floatValue());
      case DOUBLE -> writer.setDouble(index, ((Number) value).doubleValue());
      case STRING -> writer.setBytes(index, Bytes.utf8((String) value));
      case BINARY -> writer.setBytes(index, Bytes.of((byte[]) value));
      case DATE -> writer.setLong(index, ((LocalDate) value).toEpochDay());
      case TIMESTAMP -> writer.setLong(index, micros((Instant) value));
      case TIMESTAMP_NTZ ->
          writer.setLong(index, micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
    }
  }

  public static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  public static long micros(Instant instant) {
    return TimeUnit.MICROSECONDS.convert(Duration.between(Instant.EPOCH, instant));
  }
}
