package dev.millrace;

import dev.millrace.errors.MillraceException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable row of values, read by position from 0, or by name in any letter case.
 *
 * <p>A value is null, a {@code Boolean}, a boxed number, a {@code BigDecimal}, a {@code String}, a
 * {@code byte[]}, a {@code java.time} value, a {@code List}, a {@code Map}, or a {@code Row} for a
 * struct. Rows are equal when their values are, as in Spark.
 */
public final class Row {
  private final List<String> names;
  private final List<@Nullable Object> values;

  Row(List<String> names, List<? extends @Nullable Object> values) {
    this.names = names;
    this.values = Collections.unmodifiableList(new ArrayList<@Nullable Object>(values));
  }

  /** A row without names, whose values are matched to columns by position. */
  public static Row of(@Nullable Object... values) {
    return new Row(List.of(), Arrays.asList(values));
  }

  /** A row whose values are matched to columns by name. Columns that it lacks are NULL. */
  public static Row named(Map<String, ? extends @Nullable Object> values) {
    return new Row(List.copyOf(values.keySet()), new ArrayList<@Nullable Object>(values.values()));
  }

  public int size() {
    return values.size();
  }

  /** Empty for a row that {@link #of} made. */
  public List<String> fieldNames() {
    return names;
  }

  public List<@Nullable Object> values() {
    return values;
  }

  /** The position of the first field of this name. */
  public int fieldIndex(String name) {
    for (int i = 0; i < names.size(); i++) {
      if (names.get(i).equalsIgnoreCase(name)) {
        return i;
      }
    }
    throw new MillraceException(
        "FIELD_NOT_FOUND", "The row has no field `%s`. Its fields are %s.".formatted(name, names));
  }

  public @Nullable Object get(int index) {
    return values.get(index);
  }

  public @Nullable Object get(String name) {
    return get(fieldIndex(name));
  }

  /** The value, as whatever class the caller expects. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Spark's signature.
  public <T> @Nullable T getAs(int index) {
    return (T) get(index);
  }

  /** The value, as whatever class the caller expects. */
  @SuppressWarnings("TypeParameterUnusedInFormals") // Spark's signature.
  public <T> @Nullable T getAs(String name) {
    return getAs(fieldIndex(name));
  }

  public boolean isNullAt(int index) {
    return get(index) == null;
  }

  public boolean isNullAt(String name) {
    return isNullAt(fieldIndex(name));
  }

  public boolean getBoolean(int index) {
    return required(index, Boolean.class);
  }

  public boolean getBoolean(String name) {
    return getBoolean(fieldIndex(name));
  }

  /** Reads any integer that fits. */
  public int getInt(int index) {
    return Math.toIntExact(getLong(index));
  }

  public int getInt(String name) {
    return getInt(fieldIndex(name));
  }

  /** Reads any integer. */
  public long getLong(int index) {
    Object value = get(index);
    return value instanceof Integer || value instanceof Short || value instanceof Byte
        ? ((Number) value).longValue()
        : required(index, Long.class);
  }

  public long getLong(String name) {
    return getLong(fieldIndex(name));
  }

  /** Reads any number. */
  public double getDouble(int index) {
    return required(index, Number.class).doubleValue();
  }

  public double getDouble(String name) {
    return getDouble(fieldIndex(name));
  }

  public @Nullable String getString(int index) {
    return optional(index, String.class);
  }

  public @Nullable String getString(String name) {
    return getString(fieldIndex(name));
  }

  public @Nullable BigDecimal getDecimal(int index) {
    return optional(index, BigDecimal.class);
  }

  public @Nullable BigDecimal getDecimal(String name) {
    return getDecimal(fieldIndex(name));
  }

  public @Nullable Instant getInstant(int index) {
    return optional(index, Instant.class);
  }

  public @Nullable Instant getInstant(String name) {
    return getInstant(fieldIndex(name));
  }

  public @Nullable Row getStruct(int index) {
    return optional(index, Row.class);
  }

  public @Nullable Row getStruct(String name) {
    return getStruct(fieldIndex(name));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row && Objects.equals(content(values), content(row.values));
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(content(values));
  }

  /** Such as {@code [card-1, 12.5]}. */
  @Override
  public String toString() {
    return String.valueOf(content(values));
  }

  /** The value with each byte array as a list, since arrays are equal only to themselves. */
  private static @Nullable Object content(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return IntStream.range(0, bytes.length).mapToObj(i -> bytes[i]).toList();
    }
    if (value instanceof List<?> list) {
      return list.stream().map(Row::content).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, each) -> entries.put(content(key), content(each)));
      return entries;
    }
    return value;
  }

  private <T> T required(int index, Class<T> type) {
    T value = optional(index, type);
    if (value == null) {
      throw new MillraceException(
          "ROW_VALUE_IS_NULL",
          "The field %s is NULL. Ask isNullAt first.".formatted(describe(index)));
    }
    return value;
  }

  private <T> @Nullable T optional(int index, Class<T> type) {
    Object value = get(index);
    if (value != null && !type.isInstance(value)) {
      throw new MillraceException(
          "ROW_VALUE_TYPE_MISMATCH",
          "The field %s is of the class %s, and cannot be read as %s."
              .formatted(describe(index), value.getClass().getSimpleName(), type.getSimpleName()));
    }
    return type.cast(value);
  }

  private String describe(int index) {
    return names.isEmpty() ? "at position " + index : "`" + names.get(index) + "`";
  }
}
