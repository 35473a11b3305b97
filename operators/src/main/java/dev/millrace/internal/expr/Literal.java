package dev.millrace.internal.expr;

import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A constant, held as the only field of a row. */
public record Literal(Row row, DataType type) implements Expr {
  public Literal {
    row = row.copy();
  }

  /** The value is a Java object as {@link JavaValues} describes. */
  public static Literal of(@Nullable Object value, DataType type) {
    RowWriter writer = new RowWriter().start(1);
    JavaValues.set(writer, 0, type, value);
    return new Literal(writer.finish(), type);
  }

  public boolean isNull() {
    return row.isNull(0);
  }

  public @Nullable Object value() {
    return JavaValues.get(row, 0, type);
  }

  @Override
  public List<Expr> children() {
    return List.of();
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    return this;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Literal literal
        && type.equals(literal.type)
        && row.bytes().contentEquals(literal.row.bytes());
  }

  @Override
  public int hashCode() {
    return Long.hashCode(KeyGroups.hash(row.bytes()));
  }

  @Override
  public String toString() {
    Object value = value();
    if (value instanceof byte[] binary) {
      return "X'" + java.util.HexFormat.of().withUpperCase().formatHex(binary) + "'";
    }
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    }
    if (value instanceof Map<?, ?> map) {
      // This text is shown by explain and names state, so it leaves out a schema registry's login.
      return map.entrySet().stream()
          .map(
              entry ->
                  entry.getKey()
                      + "="
                      + (String.valueOf(entry.getKey())
                              .toLowerCase(Locale.ROOT)
                              .endsWith("user.info")
                          ? "***"
                          : entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value == null ? "NULL" : value.toString();
  }
}
