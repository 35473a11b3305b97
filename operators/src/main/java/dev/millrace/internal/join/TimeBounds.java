package dev.millrace.internal.join;

/**
 * How far a right row's time may be after that of the left row that it matches, both ends included.
 * The bounds may be wider than the join's condition, but never narrower.
 */
public record TimeBounds(long leastMicros, long mostMicros) {
  /** Beyond any bound that is written, yet safe to add to any time. */
  public static final long FAR = 1L << 61;

  public static final TimeBounds NONE = new TimeBounds(-FAR, FAR);

  public TimeBounds {
    leastMicros = clamp(leastMicros);
    mostMicros = clamp(mostMicros);
  }

  /** Times this far out, tens of thousands of years, need not be told apart. */
  public static long clamp(long micros) {
    return Math.max(-FAR, Math.min(FAR, micros));
  }

  public TimeBounds and(TimeBounds other) {
    return new TimeBounds(
        Math.max(leastMicros, other.leastMicros), Math.min(mostMicros, other.mostMicros));
  }

  /** How long after the time of a row of the side, 0 for the left, its last match may lie. */
  public long reach(int side) {
    return side == 0 ? mostMicros : -leastMicros;
  }

  /** Whether the watermark ever frees the rows of the side. */
  public boolean frees(int side) {
    return reach(side) < FAR;
  }

  public boolean freesBoth() {
    return frees(0) && frees(1);
  }
}
