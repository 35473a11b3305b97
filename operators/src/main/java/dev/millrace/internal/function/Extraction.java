package dev.millrace.internal.function;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.options.Spelling;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code base.name} and {@code base[index]}. The public methods run for each row. */
public final class Extraction {
  private Extraction() {}

  static Expr extract(Expressions sql, Expr base, Expr selector) {
    DataType type = base.type();
    if (type instanceof StructType struct) {
      return new GetField(base, fieldIndex(struct, selector));
    }
    if (type instanceof ArrayType array) {
      if (array.element() instanceof StructType struct
          && selector instanceof Literal
          && selector.type() == AtomicType.STRING) {
        int index = fieldIndex(struct, selector);
        return sql.invoke(
            "field",
            Extraction.class,
            "fieldOfEach",
            new ArrayType(struct.type(index)),
            base,
            Literal.of(index, AtomicType.INT));
      }
      return sql.invoke(
          "[]",
          Extraction.class,
          "element",
          array.element(),
          base,
          sql.coerce("[]", 1, selector, "integral"));
    }
    if (type instanceof MapType map) {
      return sql.invoke(
          "[]",
          Extraction.class,
          "valueOfKey",
          map.value(),
          base,
          sql.coerce("[]", 1, selector, map.key()));
    }
    if (type == AtomicType.VOID) {
      return base;
    }
    throw new AnalysisException(
        "INVALID_EXTRACT_BASE_FIELD_TYPE",
        "Cannot take %s from a value of type %s: only a STRUCT, an ARRAY or a MAP has parts.%s"
            .formatted(
                selector instanceof Literal ? selector : "a part",
                type.sql(),
                type.carrier() == Carrier.BYTES
                    ? " If it holds JSON, parse it with from_json."
                    : ""));
  }

  private static int fieldIndex(StructType struct, Expr selector) {
    if (!(selector instanceof Literal literal && literal.value() instanceof String name)) {
      throw new AnalysisException(
          "INVALID_EXTRACT_FIELD_TYPE",
          "The field of a struct must be named by a string literal, as in s['name'] or s.name.");
    }
    int[] matches =
        IntStream.range(0, struct.size())
            .filter(i -> struct.name(i).equalsIgnoreCase(name))
            .toArray();
    if (matches.length == 0) {
      throw new AnalysisException(
          "FIELD_NOT_FOUND",
          "The struct has no field `%s`.%s"
              .formatted(name, Spelling.suggestion(name, struct.names())));
    }
    if (matches.length > 1) {
      throw new AnalysisException(
          "AMBIGUOUS_REFERENCE_TO_FIELDS",
          "The struct has %d fields named `%s`. Give them different names."
              .formatted(matches.length, name));
    }
    return matches[0];
  }

  public static @Nullable Value element(Row array, long index, @Scratch Value out) {
    if (index < 0 || index >= array.size()) {
      throw new MillraceException(
          "INVALID_ARRAY_INDEX",
          "The index %d is out of bounds: the array has %d elements, counted from 0. Use get(array, index) to get NULL instead."
              .formatted(index, array.size()));
    }
    return array.get((int) index, out);
  }

  public static @Nullable Value valueOfKey(
      Row map, Value key, @Scratch ElementOrdering keys, @Scratch Value out) {
    for (int i = 0; i < map.size(); i += 2) {
      if (keys.equal(map.get(i, out), key)) {
        return map.get(i + 1, out);
      }
    }
    return null;
  }

  public static Row fieldOfEach(
      Row array, int index, @Scratch Row element, @Scratch RowWriter out) {
    out.start(array.size());
    for (int i = 0; i < array.size(); i++) {
      if (!array.isNull(i)) {
        out.copy(i, array.getRow(i, element), index);
      }
    }
    return out.finish();
  }
}
