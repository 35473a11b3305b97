package dev.millrace.internal.time;

/** Lengths of time in microseconds, and the split of a wall-clock reading into date and time. */
public final class Micros {
  public static final long PER_MILLI = 1_000;
  public static final long PER_SECOND = 1_000_000;
  public static final long PER_MINUTE = 60 * PER_SECOND;
  public static final long PER_HOUR = 60 * PER_MINUTE;
  public static final long PER_DAY = 24 * PER_HOUR;

  /** The digits that a second has after its point. */
  public static final int DIGITS = 6;

  /** What {@link #of} gives for a moment that no timestamp can hold. */
  public static final long OUT_OF_RANGE = Long.MIN_VALUE;

  private Micros() {}

  /** Days since 1970. */
  public static int date(long localMicros) {
    return (int) Math.floorDiv(localMicros, PER_DAY);
  }

  public static long timeOfDay(long localMicros) {
    return Math.floorMod(localMicros, PER_DAY);
  }

  /** Seconds since 1970 and a fraction of a second as one number, or {@link #OUT_OF_RANGE}. */
  public static long of(long seconds, long microOfSecond) {
    long micros = seconds * PER_SECOND + microOfSecond;
    return Math.floorDiv(micros, PER_SECOND) == seconds ? micros : OUT_OF_RANGE;
  }
}
