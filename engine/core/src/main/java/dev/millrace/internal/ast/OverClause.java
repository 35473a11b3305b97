package dev.millrace.internal.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The window after OVER, as the user wrote it. */
public record OverClause(List<Expression> partitionBy, List<Sort> orderBy, @Nullable Extent frame) {
  /** One item of ORDER BY. */
  public record Sort(Expression value, boolean descending, boolean nullsFirst) {}

  /** A frame: ROWS, or else RANGE. */
  public record Extent(boolean byRows, Bound start, Bound end) {}

  /** Which side of the current row a bound is on. */
  public enum Side {
    PRECEDING,
    CURRENT,
    FOLLOWING
  }

  /** An end of a frame; off the current row and without a distance, it is UNBOUNDED. */
  public record Bound(Side side, @Nullable Expression distance) {
    public static final Bound CURRENT_ROW = new Bound(Side.CURRENT, null);
    public static final Bound UNBOUNDED_PRECEDING = new Bound(Side.PRECEDING, null);
  }
}
