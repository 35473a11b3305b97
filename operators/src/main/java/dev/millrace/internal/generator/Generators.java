package dev.millrace.internal.generator;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.json.JsonTuple;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Spark's generator functions, by name. */
public final class Generators {
  private static final int MAX_STACKED_ROWS = 10_000;
  private static final Set<String> NAMES =
      Set.of(
          "explode",
          "explode_outer",
          "posexplode",
          "posexplode_outer",
          "inline",
          "inline_outer",
          "stack",
          "json_tuple");

  private Generators() {}

  public static Set<String> names() {
    return NAMES;
  }

  public static boolean isGenerator(String function) {
    return NAMES.contains(function.toLowerCase(Locale.ROOT));
  }

  public static Generator resolve(Expressions sql, String function, List<Expr> arguments) {
    String name = function.toLowerCase(Locale.ROOT);
    if (name.equals("stack") || name.equals("json_tuple")) {
      if (arguments.size() < 2) {
        throw TypeErrors.wrongArgumentCount(name, "2 or more", arguments.size());
      }
      return Generator.ofStructs(
          name, name.equals("stack") ? stack(sql, arguments) : jsonTuple(sql, arguments), false);
    }
    if (arguments.size() != 1) {
      throw TypeErrors.wrongArgumentCount(name, "1", arguments.size());
    }
    boolean outer = name.endsWith("_outer");
    return name.startsWith("inline")
        ? inline(name, arguments.get(0), outer)
        : explode(name, arguments.get(0), outer);
  }

  private static Generator explode(String name, Expr collection, boolean outer) {
    boolean numbered = name.startsWith("pos");
    StructType columns = numbered ? StructType.EMPTY.add("pos", AtomicType.INT) : StructType.EMPTY;
    if (collection.type() instanceof ArrayType array) {
      columns = columns.add("col", array.element());
    } else if (collection.type() instanceof MapType map) {
      columns = columns.add("key", map.key()).add("value", map.value());
    } else {
      throw TypeErrors.unexpectedInput(name, 0, "ARRAY or MAP", collection);
    }
    return new Generator(name, collection, numbered, false, outer, columns);
  }

  private static Generator inline(String name, Expr structs, boolean outer) {
    if (!(structs.type() instanceof ArrayType array && array.element() instanceof StructType)) {
      throw TypeErrors.unexpectedInput(name, 0, "ARRAY<STRUCT>", structs);
    }
    return Generator.ofStructs(name, structs, outer);
  }

  private static Expr stack(Expressions sql, List<Expr> arguments) {
    int rowCount = stackedRows(sql, arguments.get(0));
    List<Expr> values = arguments.subList(1, arguments.size());
    int width = (values.size() + rowCount - 1) / rowCount;
    List<DataType> types =
        IntStream.range(0, width).mapToObj(column -> stackedType(values, column, width)).toList();
    StructType type = StructType.of(numbered("col", width), types);
    List<Expr> rows = new ArrayList<>();
    for (int row = 0; row < rowCount; row++) {
      List<Expr> fields = new ArrayList<>();
      for (int column = 0; column < width; column++) {
        int at = row * width + column;
        boolean given = at < values.size() && values.get(at).type() != AtomicType.VOID;
        fields.add(given ? values.get(at) : Literal.of(null, types.get(column)));
      }
      rows.add(new MakeRow(fields, type));
    }
    return new MakeRow(rows, new ArrayType(type));
  }

  private static int stackedRows(Expressions sql, Expr count) {
    if (count.type() != AtomicType.INT) {
      throw TypeErrors.unexpectedInput("stack", 0, "INT", count);
    }
    Object value = sql.fold(count).orElseThrow(() -> TypeErrors.notConstant("stack", 0)).value();
    if (!(value instanceof Integer rows) || rows < 1 || rows > MAX_STACKED_ROWS) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
          "`stack` makes from 1 to %d rows, not %s.".formatted(MAX_STACKED_ROWS, value));
    }
    return rows;
  }

  /** As in Spark, the values of a column are not widened. */
  private static DataType stackedType(List<Expr> values, int column, int width) {
    DataType type = AtomicType.VOID;
    for (int at = column; at < values.size(); at += width) {
      DataType next = values.get(at).type();
      if (type == AtomicType.VOID) {
        type = next;
      } else if (next != AtomicType.VOID && !next.equals(type)) {
        throw new AnalysisException(
            "DATATYPE_MISMATCH.STACK_COLUMN_DIFF_TYPES",
            "Column %d of `stack` has both %s and %s. Cast its values to one type."
                .formatted(column, type.sql(), next.sql()));
      }
    }
    return type;
  }

  private static Expr jsonTuple(Expressions sql, List<Expr> arguments) {
    if (arguments.stream().anyMatch(argument -> argument.type() != AtomicType.STRING)) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.NON_STRING_TYPE",
          "Every argument of `json_tuple` must be a STRING. Cast the others.");
    }
    int width = arguments.size() - 1;
    StructType type =
        StructType.of(numbered("c", width), Collections.nCopies(width, AtomicType.STRING));
    Expr names =
        new MakeRow(arguments.subList(1, arguments.size()), new ArrayType(AtomicType.STRING));
    Expr tuple =
        sql.invoke("json_tuple", JsonTuple.class, "extract", type, arguments.get(0), names);
    return new MakeRow(List.of(tuple), new ArrayType(type));
  }

  private static List<String> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }
}
