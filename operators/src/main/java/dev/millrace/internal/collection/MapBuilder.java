package dev.millrace.internal.collection;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.row.Canonicalizer;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.TypeCoercion;
import org.jspecify.annotations.Nullable;

/** Scratch that builds the map that a call returns, and refuses NULL and repeated keys. */
public final class MapBuilder {
  private final String function;
  private final Duplicates duplicates;
  private final @Nullable Canonicalizer floatingKeys;
  private final RowWriter entries = new RowWriter();
  private final RowWriter normalized = new RowWriter();
  private final Value key = new Value();

  public MapBuilder(CallSite site) {
    function = site.name();
    DataType keyType = ((MapType) site.type()).key();
    if (!Ordering.isOrderable(keyType)) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.INVALID_MAP_KEY_TYPE",
          "The keys of `%s` cannot be or hold maps, but they are %s. Use map_entries of such a key."
              .formatted(function, keyType.sql()));
    }
    duplicates = new Duplicates(site.type());
    floatingKeys = TypeCoercion.isFloating(keyType) ? new Canonicalizer(keyType) : null;
  }

  /** An empty writer, to which the caller adds keys and values in turn. */
  public RowWriter start() {
    return entries.start(0);
  }

  public Row finish() {
    return checked(entries.finish());
  }

  /** As {@link #finish}, but a key of -0.0 stays, as in Spark's {@code map_from_arrays}. */
  public Row finishVerbatim() {
    Row map = entries.finish();
    checkKeys(map);
    return map;
  }

  private void checkKeys(Row map) {
    duplicates.find(map);
    for (int entry = 0; entry < map.size() / 2; entry++) {
      if (map.isNull(2 * entry)) {
        throw new MillraceException(
            "NULL_MAP_KEY",
            "The key of entry %d of `%s` is NULL. Filter it out, or replace it with coalesce."
                .formatted(entry + 1, function));
      }
      if (duplicates.first(entry) != entry) {
        throw new MillraceException(
            "DUPLICATED_MAP_KEY",
            "Entries %d and %d of `%s` have the same key. Remove one of them first."
                .formatted(duplicates.first(entry) + 1, entry + 1, function));
      }
    }
  }

  /** The map of these alternating keys and values, in which a key of -0.0 is 0.0. */
  public Row checked(Row map) {
    checkKeys(map);
    if (floatingKeys == null) {
      return map;
    }
    normalized.start(map.size());
    for (int i = 0; i < map.size(); i += 2) {
      normalized
          .set(i, floatingKeys.apply(requireNonNull(map.get(i, key))))
          .copy(i + 1, map, i + 1);
    }
    return normalized.finish();
  }
}
