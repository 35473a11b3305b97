package dev.millrace.internal.join;

import java.util.Locale;

/** Which rows a join gives. */
public enum JoinType {
  INNER,
  LEFT_OUTER,
  RIGHT_OUTER,
  FULL_OUTER,
  LEFT_SEMI,
  LEFT_ANTI;

  public boolean hasRightColumns() {
    return this != LEFT_SEMI && this != LEFT_ANTI;
  }

  /**
   * Whether a row of the side, 0 for the left and 1 for the right, is written if it has no match.
   */
  public boolean keepsMisses(int side) {
    return this == FULL_OUTER
        || (side == 0 ? this == LEFT_OUTER || this == LEFT_ANTI : this == RIGHT_OUTER);
  }

  /** Such as {@code left outer}. */
  public String sql() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
