package dev.millrace.internal.window;

import dev.millrace.errors.AnalysisException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/**
 * Where windows lie. Window number {@code n} starts at {@code offset + n * slide}; its start is in
 * it and its end is not. All lengths are microseconds.
 */
public record WindowGrid(long size, long slide, long offset) {
  /** Times and lengths stay within this of zero, so that no sum of a few of them overflows. */
  public static final long LIMIT = 1L << 61;

  /** Each instant is a window of its own. */
  public static final WindowGrid INSTANTS = new WindowGrid(1, 1, 0);

  private static final long MAX_OVERLAP = 100_000;

  public WindowGrid {
    requireInRange("length", size);
    requireInRange("slide", slide);
    if (slide > size) {
      throw violation(
          "The slide of a window (%s) must not exceed its length (%s)."
              .formatted(text(slide), text(size)));
    }
    if (offset <= -slide || offset >= slide) {
      throw violation(
          "The start offset of a window (%s) must be shorter than its slide (%s)."
              .formatted(text(offset), text(slide)));
    }
    if ((size - 1) / slide >= MAX_OVERLAP) {
      throw violation(
          "Windows of %s every %s put each row in more than %d of them. Lengthen the slide, or use a rolling aggregate with OVER."
              .formatted(text(size), text(slide), MAX_OVERLAP));
    }
    offset = Math.floorMod(offset, slide);
  }

  public boolean overlaps() {
    return slide < size;
  }

  public long start(long window) {
    return offset + window * slide;
  }

  public long end(long window) {
    return start(window) + size;
  }

  /** The last window that holds the time. */
  public long last(long micros) {
    return Math.floorDiv(micros - offset, slide);
  }

  /** The first window that holds the time, which may also be a watermark. */
  public long first(long micros) {
    return last(Math.max(-LIMIT, Math.min(LIMIT, micros)) - size) + 1;
  }

  @Override
  public String toString() {
    return text(size)
        + (overlaps() ? " every " + text(slide) : "")
        + (offset == 0 ? "" : " from " + text(offset));
  }

  private static String text(long micros) {
    return Duration.of(micros, ChronoUnit.MICROS).toString().substring(2).toLowerCase(Locale.ROOT);
  }

  private static void requireInRange(String what, long micros) {
    if (micros <= 0 || micros > LIMIT / 2) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
          "The %s of a window must be above zero and below 36,000 years, but is %s."
              .formatted(what, text(micros)));
    }
  }

  private static AnalysisException violation(String message) {
    return new AnalysisException("DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION", message);
  }
}
