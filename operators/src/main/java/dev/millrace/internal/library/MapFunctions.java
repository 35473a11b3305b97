package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.STRING;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.collection.CollectionTypes;
import dev.millrace.internal.collection.MapBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.function.ElementOrdering;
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
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Building maps and taking them apart. */
public final class MapFunctions {
  private MapFunctions() {}

  @SqlFunction(
      name = "map",
      summary = "A map from alternating keys and values. A NULL or repeated key is an error.",
      example = "map('a', 1, 'b', 2)",
      result = "{a -> 1, b -> 2}")
  public static Expr map(Expressions sql, List<Expr> arguments) {
    if (arguments.size() % 2 != 0) {
      throw TypeErrors.wrongArgumentCount("map", "even", arguments.size());
    }
    List<DataType> types =
        List.of(commonType(arguments, 0, "KEY"), commonType(arguments, 1, "VALUE"));
    MapType type = new MapType(types.get(0), types.get(1));
    List<Expr> members =
        IntStream.range(0, arguments.size())
            .mapToObj(i -> sql.cast(arguments.get(i), types.get(i % 2)))
            .toList();
    Expr map = new MakeRow(members, type);
    boolean knownValid =
        type.key() == STRING
            && alternate(members, 0)
                    .filter(key -> key instanceof Literal literal && !literal.isNull())
                    .distinct()
                    .count()
                == members.size() / 2;
    return knownValid ? map : sql.invoke("map", MapFunctions.class, "checked", type, map);
  }

  public static Row checked(Row entries, @Scratch MapBuilder map) {
    return map.checked(entries);
  }

  private static Stream<Expr> alternate(List<Expr> arguments, int first) {
    return IntStream.range(0, arguments.size() / 2).mapToObj(i -> arguments.get(2 * i + first));
  }

  private static DataType commonType(List<Expr> arguments, int first, String role) {
    List<DataType> types = alternate(arguments, first).map(Expr::type).distinct().toList();
    return TypeCoercion.common(types)
        .orElseThrow(
            () ->
                new AnalysisException(
                    "DATATYPE_MISMATCH.CREATE_MAP_" + role + "_DIFF_TYPES",
                    "The %ss of `map` must have a common type, but they are %s. Cast them to one type."
                        .formatted(
                            role.toLowerCase(Locale.ROOT),
                            types.stream().map(DataType::sql).collect(joining(", ")))));
  }

  @SqlFunction(
      name = "map_from_arrays",
      summary = "A map from an array of keys and an equally long array of values.",
      example = "map_from_arrays(array('a', 'b'), array(1, 2))",
      result = "{a -> 1, b -> 2}")
  @Sql("map<K,V>")
  public static Row fromArrays(
      @Sql("array<K>") Row keys, @Sql("array<V>") Row values, @Scratch MapBuilder map) {
    if (keys.size() != values.size()) {
      throw new MillraceException(
          "MAP_KEY_VALUE_DIFF_SIZES",
          "`map_from_arrays` is given %d keys but %d values. Make the arrays equally long."
              .formatted(keys.size(), values.size()));
    }
    RowWriter out = map.start();
    for (int i = 0; i < keys.size(); i++) {
      out.copy(out.add(), keys, i).copy(out.add(), values, i);
    }
    return map.finishVerbatim();
  }

  @SqlFunction(
      name = "map_from_entries",
      summary = "A map from an array of structs of a key and a value; NULL if one of them is NULL.",
      example = "map_from_entries(array(struct('a', 1)))",
      result = "{a -> 1}")
  public static Expr fromEntries(Expressions sql, Expr entries) {
    if (entries.type() instanceof ArrayType array
        && array.element() instanceof StructType pair
        && pair.size() == 2) {
      return sql.invoke(
          "map_from_entries",
          MapFunctions.class,
          "fromEntries",
          new MapType(pair.type(0), pair.type(1)),
          entries);
    }
    throw TypeErrors.unexpectedInput(
        "map_from_entries", 0, "an ARRAY of structs of two fields", entries);
  }

  public static @Nullable Row fromEntries(
      Row entries, @Scratch Row entry, @Scratch MapBuilder map) {
    if (entries.hasNull()) {
      return null;
    }
    RowWriter out = map.start();
    for (int i = 0; i < entries.size(); i++) {
      out.addAll(entries.getRow(i, entry));
    }
    return map.finish();
  }

  @SqlFunction(
      name = "map_concat",
      summary = "The entries of several maps in one. A repeated key is an error.",
      example = "map_concat(map('a', 1), map('b', 2))",
      result = "{a -> 1, b -> 2}")
  public static Expr concat(Expressions sql, List<Expr> maps) {
    List<DataType> types = maps.stream().map(Expr::type).toList();
    if (!types.stream().allMatch(MapType.class::isInstance)) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.MAP_CONCAT_DIFF_TYPES",
          "`map_concat` takes only maps, but it is given %s."
              .formatted(types.stream().map(DataType::sql).distinct().collect(joining(", "))));
    }
    DataType type =
        maps.isEmpty()
            ? new MapType(STRING, STRING)
            : TypeCoercion.common(types)
                .filter(
                    common ->
                        TypeCoercion.commonWithoutStrings(
                                types.stream().map(map -> ((MapType) map).key()).toList())
                            .isPresent())
                .orElseThrow(() -> TypeErrors.differentTypes("map_concat", types));
    return sql.invoke(
        "map_concat",
        MapFunctions.class,
        "concat",
        type,
        maps.stream().map(map -> sql.cast(map, type)).toList());
  }

  public static Row concat(Row[] maps, @Scratch MapBuilder map) {
    RowWriter out = map.start();
    for (Row part : maps) {
      out.addAll(part);
    }
    return map.finish();
  }

  @SqlFunction(
      name = "map_keys",
      summary = "The keys of a map, in its order.",
      example = "map_keys(map('a', 1, 'b', 2))",
      result = "[a, b]")
  @Sql("array<K>")
  public static Row keys(@Sql("map<K,V>") Row map, @Scratch RowWriter out) {
    return everyOther(map, 0, out);
  }

  @SqlFunction(
      name = "map_values",
      summary = "The values of a map, in its order.",
      example = "map_values(map('a', 1, 'b', 2))",
      result = "[1, 2]")
  @Sql("array<V>")
  public static Row values(@Sql("map<K,V>") Row map, @Scratch RowWriter out) {
    return everyOther(map, 1, out);
  }

  private static Row everyOther(Row map, int first, RowWriter out) {
    out.start(map.size() / 2);
    for (int i = 0; i < out.size(); i++) {
      out.copy(i, map, 2 * i + first);
    }
    return out.finish();
  }

  @SqlFunction(
      name = "map_entries",
      resultType = "entriesType",
      summary = "The entries of a map, as structs of `key` and `value`.",
      example = "map_entries(map('a', 1))",
      result = "[{a, 1}]")
  public static Row entries(
      @Sql("map<K,V>") Row map, @Scratch RowWriter entry, @Scratch RowWriter out) {
    out.start(map.size() / 2);
    for (int i = 0; i < out.size(); i++) {
      out.setRow(i, entry.start(2).copy(0, map, 2 * i).copy(1, map, 2 * i + 1).finish());
    }
    return out.finish();
  }

  public static DataType entriesType(CallSite site) {
    return new ArrayType(
        StructType.of(List.of("key", "value"), site.argumentType(0).memberTypes()));
  }

  @SqlFunction(
      name = "map_contains_key",
      summary = "Whether a map has the key.",
      example = "map_contains_key(map('a', NULL), 'a')",
      result = "true")
  public static Expr containsKey(Expressions sql, @Sql("map<any,any>") Expr map, Expr key) {
    return sql.invoke(
        "map_contains_key",
        MapFunctions.class,
        "containsKey",
        BOOLEAN,
        CollectionTypes.withSought(sql, "map_contains_key", map, key));
  }

  public static boolean containsKey(
      Row map, Value key, @Scratch ElementOrdering ordering, @Scratch Value candidate) {
    for (int i = 0; i < map.size(); i += 2) {
      if (ordering.equal(map.get(i, candidate), key)) {
        return true;
      }
    }
    return false;
  }
}
