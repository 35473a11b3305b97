package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.collection.ArrayLimit;
import dev.millrace.internal.collection.CollectionTypes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that make an array from values or from other arrays. */
public final class ArrayBuilding {
  private ArrayBuilding() {}

  @SqlFunction(
      name = "array",
      summary = "An array of the arguments, cast to their common type.",
      example = "array(1, 2.5)",
      result = "[1.0, 2.5]")
  public static Expr array(Expressions sql, List<Expr> values) {
    List<Expr> elements = sql.unify("array", values);
    return new MakeRow(elements, new ArrayType(elements.isEmpty() ? VOID : elements.get(0).type()));
  }

  @SqlFunction(
      name = "array_repeat",
      summary = "An array of one value, up to 10,000,000 times.",
      example = "array_repeat('a', 3)",
      result = "[a, a, a]")
  public static Expr repeat(Expressions sql, Expr value, Expr count) {
    return sql.invoke(
        "array_repeat",
        ArrayBuilding.class,
        "repeat",
        new ArrayType(value.type()),
        value,
        CollectionTypes.exactly("array_repeat", 1, count, INT));
  }

  public static Row repeat(@Nullable Value value, int count, @Scratch RowWriter out) {
    out.start(ArrayLimit.check("array_repeat", "PARAMETER", Math.max(0, count)));
    if (value != null && !value.isFixed()) {
      out.data()
          .reserve((long) out.size() * value.getBytes().length()); // Refuses before it copies.
    }
    for (int i = 0; i < count; i++) {
      out.set(i, value);
    }
    return out.finish();
  }

  /** The array form of {@link StringJoins#concat}. */
  static Expr concat(Expressions sql, List<Expr> arrays) {
    List<Expr> unified = sql.unify("concat", arrays);
    return sql.invoke("concat", ArrayBuilding.class, "concat", unified.get(0).type(), unified);
  }

  public static Row concat(Row[] arrays, @Scratch RowWriter out) {
    out.start(0);
    for (Row array : arrays) {
      out.addAll(array);
    }
    return out.finish();
  }

  @SqlFunction(
      name = "flatten",
      summary = "The elements of an array's arrays in one; NULL if one of them is NULL.",
      example = "flatten(array(array(1, 2), array(3)))",
      result = "[1, 2, 3]")
  public static Expr flatten(Expressions sql, Expr arrays) {
    if (arrays.type() instanceof ArrayType outer && outer.element() instanceof ArrayType inner) {
      return sql.invoke("flatten", ArrayBuilding.class, "flatten", inner, arrays);
    }
    throw TypeErrors.unexpectedInput("flatten", 0, "an ARRAY of arrays", arrays);
  }

  public static @Nullable Row flatten(Row arrays, @Scratch Row inner, @Scratch RowWriter out) {
    if (arrays.hasNull()) {
      return null;
    }
    out.start(0);
    for (int i = 0; i < arrays.size(); i++) {
      out.addAll(arrays.getRow(i, inner));
    }
    return out.finish();
  }

  /** The analyzer, which knows the names of columns, renames the fields. */
  @SqlFunction(
      name = "arrays_zip",
      resultType = "zippedType",
      summary =
          "Structs of the elements at each position, padded with NULL. Fields take the names of columns, else 0, 1 and so on.",
      example = "arrays_zip(array(1, 2), array('a'))",
      result = "[{1, a}, {2, null}]")
  public static Row zip(
      @Sql("array<any>") Row[] arrays, @Scratch RowWriter struct, @Scratch RowWriter out) {
    int longest = 0;
    for (Row array : arrays) {
      longest = Math.max(longest, array.size());
    }
    out.start(longest);
    for (int i = 0; i < longest; i++) {
      struct.start(arrays.length);
      for (int field = 0; field < arrays.length; field++) {
        if (i < arrays[field].size()) {
          struct.copy(field, arrays[field], i);
        }
      }
      out.setRow(i, struct.finish());
    }
    return out.finish();
  }

  public static DataType zippedType(CallSite site) {
    return new ArrayType(
        new StructType(
            IntStream.range(0, site.arguments().size())
                .mapToObj(i -> new StructType.Field(Integer.toString(i), site.elementType(i)))
                .toList()));
  }

  @SqlFunction(
      name = "array_join",
      summary =
          "The elements as text, with a separator between them. NULLs are left out, or replaced by the third argument.",
      example = "array_join(array('a', NULL, 'c'), '-')",
      result = "a-c")
  public static Expr join(Expressions sql, @Sql("array<string>") Expr array, Expr separator) {
    return sql.invoke(
        "array_join",
        ArrayBuilding.class,
        "joinPresent",
        STRING,
        array,
        CollectionTypes.exactly("array_join", 1, separator, STRING));
  }

  @SqlFunction(name = "array_join")
  public static Expr join(
      Expressions sql, @Sql("array<string>") Expr array, Expr separator, Expr forNull) {
    return sql.invoke(
        "array_join",
        ArrayBuilding.class,
        "joinAll",
        STRING,
        array,
        CollectionTypes.exactly("array_join", 1, separator, STRING),
        CollectionTypes.exactly("array_join", 2, forNull, STRING));
  }

  public static Bytes joinPresent(
      Row array, Bytes separator, @Scratch Bytes element, @Scratch BytesBuilder out) {
    boolean first = true;
    for (int i = 0; i < array.size(); i++) {
      if (!array.isNull(i)) {
        if (!first) {
          out.append(separator);
        }
        out.append(array.getBytes(i, element));
        first = false;
      }
    }
    return out.view();
  }

  public static Bytes joinAll(
      Row array,
      Bytes separator,
      Bytes forNull,
      @Scratch Bytes element,
      @Scratch BytesBuilder out) {
    for (int i = 0; i < array.size(); i++) {
      if (i > 0) {
        out.append(separator);
      }
      out.append(array.isNull(i) ? forNull : array.getBytes(i, element));
    }
    return out.view();
  }
}
