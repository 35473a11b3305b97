package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.function.ElementOrdering;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import java.util.List;
import java.util.stream.IntStream;

/** Arrays and maps from their members. */
public final class Containers {
  private Containers() {}

  @SqlFunction(
      name = "array",
      summary = "An array of the values, in their common type.",
      example = "array(1, NULL, 2.5)",
      result = "[1.0, null, 2.5]")
  public static Expr array(Expressions sql, List<Expr> values) {
    List<Expr> elements = sql.unify("array", values);
    return new MakeRow(elements, new ArrayType(typeOf(elements)));
  }

  @SqlFunction(
      name = "map",
      summary = "A map of alternating keys and values. A NULL or repeated key is an error.",
      example = "map('a', 1, 'b', 2)",
      result = "{a -> 1, b -> 2}")
  public static Expr map(Expressions sql, List<Expr> entries) {
    if (entries.size() % 2 != 0) {
      throw TypeErrors.wrongArgumentCount("map", "even", entries.size());
    }
    List<Expr> keys = everyOther(sql, entries, 0, "DATATYPE_MISMATCH.CREATE_MAP_KEY_DIFF_TYPES");
    List<Expr> values =
        everyOther(sql, entries, 1, "DATATYPE_MISMATCH.CREATE_MAP_VALUE_DIFF_TYPES");
    MapType type = new MapType(typeOf(keys), typeOf(values));
    if (!Ordering.isOrderable(type.key())) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE",
          "The key of a map cannot hold a map, but it is %s.".formatted(type.key().sql()));
    }
    List<Expr> members =
        IntStream.range(0, entries.size())
            .mapToObj(i -> (i % 2 == 0 ? keys : values).get(i / 2))
            .toList();
    return sql.invoke(
        "check_keys", Containers.class, "checkKeys", type, new MakeRow(members, type));
  }

  /** Compares every pair of keys, which suits the few that a query spells out. */
  public static Row checkKeys(Row map, @Scratch ElementOrdering keys) {
    for (int i = 0; i < map.size(); i += 2) {
      if (map.isNull(i)) {
        throw new MillraceException(
            "NULL_MAP_KEY",
            "Key %d of `map` is NULL. Give it a default with coalesce.".formatted(i / 2 + 1));
      }
      for (int earlier = 0; earlier < i; earlier += 2) {
        if (keys.compare(map, earlier, map, i) == 0) {
          throw new MillraceException(
              "DUPLICATED_MAP_KEY",
              "Keys %d and %d of `map` are equal. Remove one of them."
                  .formatted(earlier / 2 + 1, i / 2 + 1));
        }
      }
    }
    return map;
  }

  private static List<Expr> everyOther(
      Expressions sql, List<Expr> entries, int first, String errorClass) {
    List<Expr> chosen =
        IntStream.range(0, entries.size() / 2).mapToObj(i -> entries.get(2 * i + first)).toList();
    List<DataType> types = chosen.stream().map(Expr::type).toList();
    if (sql.commonType(types).isEmpty()) {
      throw new AnalysisException(errorClass, TypeErrors.differentTypes("map", types).getDetail());
    }
    return sql.unify("map", chosen);
  }

  private static DataType typeOf(List<Expr> unified) {
    return unified.isEmpty() ? VOID : unified.get(0).type();
  }
}
