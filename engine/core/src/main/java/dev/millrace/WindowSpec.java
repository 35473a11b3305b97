package dev.millrace;

import dev.millrace.internal.ast.OverClause;
import java.time.Duration;
import java.util.stream.Stream;

/** The key, the order and the frame of a rolling aggregate. It is immutable. */
public final class WindowSpec {
  private final OverClause clause;

  WindowSpec(OverClause clause) {
    this.clause = clause;
  }

  public WindowSpec partitionBy(Column... keys) {
    return new WindowSpec(
        new OverClause(
            Stream.of(keys).map(Column::operand).toList(), clause.orderBy(), clause.frame()));
  }

  public WindowSpec partitionBy(String key, String... more) {
    return partitionBy(Column.named(key, more));
  }

  /** The time, then whatever orders rows of equal time. */
  public WindowSpec orderBy(Column... order) {
    return new WindowSpec(
        new OverClause(
            clause.partitionBy(), Stream.of(order).map(Column::sort).toList(), clause.frame()));
  }

  public WindowSpec orderBy(String time, String... more) {
    return orderBy(Column.named(time, more));
  }

  /** Both ends are included, and count from the current row: -1 is the row before it. */
  public WindowSpec rowsBetween(long start, long end) {
    return frame(true, bound(start), bound(end));
  }

  /** For an order by a number, such as a time cast to {@code long}, which counts seconds. */
  public WindowSpec rangeBetween(long start, long end) {
    return frame(false, bound(start), bound(end));
  }

  /** For an order by a timestamp: {@code Duration.ofMinutes(-10)} is ten minutes before the row. */
  public WindowSpec rangeBetween(Duration start, Duration end) {
    return frame(false, bound(start), bound(end));
  }

  OverClause clause() {
    return clause;
  }

  private WindowSpec frame(boolean byRows, OverClause.Bound start, OverClause.Bound end) {
    return new WindowSpec(
        new OverClause(
            clause.partitionBy(), clause.orderBy(), new OverClause.Extent(byRows, start, end)));
  }

  private static OverClause.Bound bound(long offset) {
    if (offset == Window.unboundedPreceding()) {
      return OverClause.Bound.UNBOUNDED_PRECEDING;
    }
    return offset == 0
        ? OverClause.Bound.CURRENT_ROW
        : preceding(
            offset == (int) offset && offset != Integer.MIN_VALUE
                ? Functions.lit((int) -offset)
                : Functions.lit(-offset));
  }

  private static OverClause.Bound bound(Duration offset) {
    return offset.isZero()
        ? OverClause.Bound.CURRENT_ROW
        : preceding(Functions.lit(offset.negated()));
  }

  private static OverClause.Bound preceding(Column distance) {
    return new OverClause.Bound(OverClause.Side.PRECEDING, distance.operand());
  }
}
