package dev.millrace.internal.rolling;

/**
 * The rows that an aggregate sees, by how far its two ends lie before the current row. Both ends
 * are included.
 *
 * @param byRows whether the distances are rows, or else time
 */
public record Frame(boolean byRows, long start, long end) {
  public static final long UNBOUNDED = Long.MAX_VALUE;

  public boolean isUnbounded() {
    return start == UNBOUNDED;
  }

  /** Whether time alone frees all that a key stores. */
  public boolean expires() {
    return !byRows && !isUnbounded();
  }

  /** How far back single rows are needed. */
  long reach() {
    return isUnbounded() ? end : start;
  }

  @Override
  public String toString() {
    return "%s BETWEEN %s AND %s".formatted(byRows ? "ROWS" : "RANGE", bound(start), bound(end));
  }

  private static String bound(long distance) {
    if (distance == 0) {
      return "CURRENT ROW";
    }
    return (distance == UNBOUNDED ? "UNBOUNDED" : Long.toString(distance)) + " PRECEDING";
  }
}
