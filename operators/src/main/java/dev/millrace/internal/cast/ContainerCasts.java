package dev.millrace.internal.cast;

import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** Casts structs, arrays and maps a member at a time. */
public final class ContainerCasts {
  private ContainerCasts() {}

  /** Being a call, this keeps a NULL struct from becoming a struct of NULLs. */
  public static @Nullable Value struct(Value struct, Lambda rebuild) {
    return rebuild.apply(struct);
  }

  public static Row array(
      Row array, Lambda element, @Scratch Value member, @Scratch RowWriter out) {
    out.start(array.size());
    for (int i = 0; i < array.size(); i++) {
      out.set(i, element.apply(array.get(i, member)));
    }
    return out.finish();
  }

  /** NULL if a key becomes NULL. Keys that become equal all stay, as in Spark. */
  public static @Nullable Row map(
      Row map, Lambda key, Lambda value, @Scratch Value member, @Scratch RowWriter out) {
    out.start(map.size());
    for (int i = 0; i < map.size(); i += 2) {
      Value newKey = key.apply(map.get(i, member));
      if (newKey == null) {
        return null;
      }
      out.set(i, newKey);
      out.set(i + 1, value.apply(map.get(i + 1, member)));
    }
    return out.finish();
  }
}
