package dev.millrace.internal.options;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time as Spark users write them: {@code 5 minutes}, {@code 1h 30m}. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\G\\s*([+-]?\\d*\\.?\\d+)\\s*([a-z]+)\\s*");

  private Durations() {}

  /** Empty when the text is no duration. Months and years are none: their length varies. */
  public static Optional<Duration> parse(String text) {
    String parts = text.strip().toLowerCase(Locale.ROOT).replaceFirst("^interval\\s", "");
    Matcher part = PART.matcher(parts);
    BigDecimal micros = BigDecimal.ZERO;
    int end = 0;
    while (part.find() && unitMicros(part.group(2)) > 0) {
      BigDecimal unit = BigDecimal.valueOf(unitMicros(part.group(2)));
      micros = micros.add(new BigDecimal(part.group(1)).multiply(unit));
      end = part.end();
    }
    if (end == 0 || end < parts.length() || micros.toBigInteger().bitLength() >= Long.SIZE - 2) {
      return Optional.empty();
    }
    return Optional.of(Duration.of(micros.longValue(), java.time.temporal.ChronoUnit.MICROS));
  }

  private static long unitMicros(String unit) {
    return switch (unit) {
      case "us", "microsecond", "microseconds" -> 1L;
      case "ms", "millisecond", "milliseconds" -> 1_000L;
      case "s", "sec", "secs", "second", "seconds" -> 1_000_000L;
      case "m", "min", "mins", "minute", "minutes" -> 60_000_000L;
      case "h", "hour", "hours" -> 3_600_000_000L;
      case "d", "day", "days" -> 86_400_000_000L;
      case "w", "week", "weeks" -> 604_800_000_000L;
      default -> 0L;
    };
  }
}
