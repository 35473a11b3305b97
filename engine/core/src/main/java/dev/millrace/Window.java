package dev.millrace;

import dev.millrace.internal.ast.OverClause;
import java.util.List;

/** Begins a {@link WindowSpec}, for {@link Column#over}. */
public final class Window {
  private static final WindowSpec ALL = new WindowSpec(new OverClause(List.of(), List.of(), null));

  private Window() {}

  public static long unboundedPreceding() {
    return Long.MIN_VALUE;
  }

  public static long currentRow() {
    return 0;
  }

  public static WindowSpec partitionBy(Column... keys) {
    return ALL.partitionBy(keys);
  }

  public static WindowSpec partitionBy(String key, String... more) {
    return ALL.partitionBy(key, more);
  }

  public static WindowSpec orderBy(Column... order) {
    return ALL.orderBy(order);
  }

  public static WindowSpec orderBy(String time, String... more) {
    return ALL.orderBy(time, more);
  }
}
