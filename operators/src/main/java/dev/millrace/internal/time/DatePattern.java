package dev.millrace.internal.time;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.text.PowersOfTen;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.TextStyle;
import java.util.Locale;

/**
 * One of Spark's datetime patterns, compiled for printing in US English; {@link DatePatternParser}
 * reads. It is immutable, and allocates only to print the name of a zone (the letter z).
 */
public final class DatePattern {
  static final DateTimeFormatter SHORT_ZONE_NAME = zoneName(TextStyle.SHORT);
  static final DateTimeFormatter FULL_ZONE_NAME = zoneName(TextStyle.FULL);
  private final PatternPart[] parts;

  /** Throws {@link MillraceException} if the pattern is not valid. */
  public DatePattern(String pattern) {
    parts = PatternSyntax.split(pattern, false).toArray(PatternPart[]::new);
  }

  /** Appends a timestamp as it reads in the zone. For a TIMESTAMP_NTZ the zone is UTC. */
  public void format(BytesBuilder out, long micros, Zone zone) {
    int offset = zone.offsetAt(micros);
    long time = Micros.timeOfDay(Micros.timeOfDay(micros) + offset * Micros.PER_SECOND);
    append(out, zone.dateAt(micros), time, offset, zone);
  }

  /** Appends a date, as midnight in UTC. */
  public void formatDate(BytesBuilder out, int days) {
    append(out, days, 0, 0, Zone.UTC);
  }

  private void append(BytesBuilder out, int days, long time, int offset, Zone zone) {
    long civil = Dates.civil(days);
    boolean withEra = false;
    for (PatternPart part : parts) {
      withEra |= part.letter() == 'G';
    }
    for (PatternPart part : parts) {
      OffsetStyle style = part.offset();
      switch (part.letter()) {
        case '[', ']' -> {}
        case PatternPart.LITERAL -> out.append(part.names().get(0));
        case 'y' -> appendYear(out, Dates.yearOf(civil), withEra, part.count());
        case 'S' ->
            NumberPrinter.appendDigits(
                out,
                time % Micros.PER_SECOND * 1000 / PowersOfTen.asLong(9 - part.count()),
                part.count());
        case 'V' -> out.appendAscii(zone.id().getId());
        case 'z' -> {
          Instant instant =
              Instant.ofEpochSecond(
                  (long) days * Dates.SECONDS_PER_DAY + time / Micros.PER_SECOND - offset);
          out.appendAscii(
              (part.count() < 4 ? SHORT_ZONE_NAME : FULL_ZONE_NAME)
                  .format(instant.atZone(zone.id())));
        }
        default -> {
          if (style != null) {
            style.append(out, offset);
          } else {
            int value = field(part.letter(), days, civil, (int) (time / Micros.PER_SECOND));
            if (part.names().isEmpty()) {
              NumberPrinter.appendPadded(out, value, part.count());
            } else {
              out.append(part.names().get(value - 1));
            }
          }
        }
      }
    }
  }

  private static void appendYear(BytesBuilder out, int year, boolean withEra, int count) {
    int shown = withEra && year < 1 ? 1 - year : year;
    if (count >= 4 && shown >= PowersOfTen.asLong(count)) {
      out.append('+');
    }
    NumberPrinter.appendPadded(out, count == 2 ? Math.abs(shown) % 100 : shown, count);
  }

  /** Fields that have names count from 1. */
  private static int field(char letter, int days, long civil, int secondOfDay) {
    int hour = secondOfDay / 3600;
    return switch (letter) {
      case 'G' -> Dates.yearOf(civil) < 1 ? 1 : 2;
      case 'M', 'L' -> Dates.monthOf(civil);
      case 'Q', 'q' -> (Dates.monthOf(civil) + 2) / 3;
      case 'd' -> Dates.dayOf(civil);
      case 'D' -> Dates.dayOfYear(days);
      case 'E' -> Dates.dayOfWeek(days);
      case 'F' -> (Dates.dayOf(civil) - 1) % 7 + 1;
      case 'a' -> hour / 12 + 1;
      case 'H' -> hour;
      case 'k' -> hour == 0 ? 24 : hour;
      case 'K' -> hour % 12;
      case 'h' -> (hour + 11) % 12 + 1;
      case 'm' -> secondOfDay / 60 % 60;
      case 's' -> secondOfDay % 60;
      default -> throw new IllegalStateException("No field for the letter " + letter);
    };
  }

  private static DateTimeFormatter zoneName(TextStyle style) {
    return new DateTimeFormatterBuilder()
        .parseCaseInsensitive()
        .appendZoneText(style)
        .toFormatter(Locale.US);
  }
}
