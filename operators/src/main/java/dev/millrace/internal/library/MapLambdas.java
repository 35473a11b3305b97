package dev.millrace.internal.library;

import dev.millrace.internal.collection.Duplicates;
import dev.millrace.internal.collection.MapBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;

/** Functions that apply a lambda to the entries of maps. */
public final class MapLambdas {
  private MapLambdas() {}

  @SqlFunction(
      name = "map_filter",
      summary = "The entries for which the lambda is true.",
      example = "map_filter(map('a', 1, 'b', 2), (k, v) -> v > 1)",
      result = "{b -> 2}")
  @Sql("#0")
  public static Row filter(
      @Sql("map<K,V>") Row map,
      @Sql("(K, V) -> boolean") Lambda condition,
      @Scratch Value key,
      @Scratch Value value,
      @Scratch RowWriter out) {
    out.start(0);
    for (int i = 0; i < map.size(); i += 2) {
      Value keep = condition.apply(map.get(i, key), map.get(i + 1, value));
      if (keep != null && keep.getBoolean()) {
        out.copy(out.add(), map, i).copy(out.add(), map, i + 1);
      }
    }
    return out.finish();
  }

  @SqlFunction(
      name = "transform_keys",
      summary =
          "The map with the lambda's results as its keys. A NULL or repeated key is an error.",
      example = "transform_keys(map(1, 'a'), (k, v) -> k + 1)",
      result = "{2 -> a}")
  @Sql("map<R,V>")
  public static Row transformKeys(
      @Sql("map<K,V>") Row map,
      @Sql("(K, V) -> R") Lambda function,
      @Scratch Value key,
      @Scratch Value value,
      @Scratch MapBuilder result) {
    RowWriter out = result.start();
    for (int i = 0; i < map.size(); i += 2) {
      out.set(out.add(), function.apply(map.get(i, key), map.get(i + 1, value)))
          .copy(out.add(), map, i + 1);
    }
    return result.finish();
  }

  @SqlFunction(
      name = "transform_values",
      summary = "The map with the lambda's results as its values.",
      example = "transform_values(map('a', 1), (k, v) -> v + 1)",
      result = "{a -> 2}")
  @Sql("map<K,R>")
  public static Row transformValues(
      @Sql("map<K,V>") Row map,
      @Sql("(K, V) -> R") Lambda function,
      @Scratch Value key,
      @Scratch Value value,
      @Scratch RowWriter out) {
    out.start(map.size());
    for (int i = 0; i < map.size(); i += 2) {
      out.copy(i, map, i).set(i + 1, function.apply(map.get(i, key), map.get(i + 1, value)));
    }
    return out.finish();
  }

  /** Scratch that finds the keys that two maps share. */
  public static final class SharedKeys {
    private final Duplicates duplicates;
    private final RowWriter joined = new RowWriter();

    public SharedKeys(CallSite site) {
      TypeErrors.requireOrderable(site.name(), site.elementType(0));
      duplicates = new Duplicates(site.type());
    }
  }

  @SqlFunction(
      name = "map_zip_with",
      summary =
          "For each key of either map, the lambda's result for the key and its two values, NULL where absent.",
      example = "map_zip_with(map('a', 1), map('a', 2, 'b', 3), (k, x, y) -> x + y)",
      result = "{a -> 3, b -> null}")
  @Sql("map<K,R>")
  public static Row zipWith(
      @Sql("map<K,V>") Row left,
      @Sql("map<K,W>") Row right,
      @Sql("(K, V, W) -> R") Lambda function,
      @Scratch SharedKeys shared,
      @Scratch Value key,
      @Scratch Value first,
      @Scratch Value second,
      @Scratch RowWriter out) {
    Row both = shared.joined.start(0).addAll(left).addAll(right).finish();
    shared.duplicates.find(both);
    out.start(0);
    for (int i = 0; i < both.size(); i += 2) {
      if (shared.duplicates.first(i / 2) == i / 2) {
        int last = 2 * shared.duplicates.last(i / 2);
        Value result =
            function.apply(
                both.get(i, key),
                ArrayLookups.get(left, i + 1, first),
                ArrayLookups.get(right, last + 1 - left.size(), second));
        out.copy(out.add(), both, i).set(out.add(), result);
      }
    }
    return out.finish();
  }
}
