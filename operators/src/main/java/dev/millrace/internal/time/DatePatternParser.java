package dev.millrace.internal.time;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.text.Ascii;
import java.nio.charset.StandardCharsets;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and timestamps by one of Spark's datetime patterns, strictly but in any letter case.
 * Fields that the pattern lacks are those of 1970-01-01 00:00:00. Each method takes the text from
 * {@code from} up to {@code to} and says whether it was valid. One thread uses an instance, which
 * allocates only for the letter z.
 */
public final class DatePatternParser {
  private static final int UNSET = Integer.MIN_VALUE;
  private static final int MAX_DIGITS = 9;
  // Positions in fields.
  private static final int ERA = 0;
  private static final int YEAR = 1;
  private static final int MONTH = 2;
  private static final int DAY = 3;
  private static final int DAY_OF_YEAR = 4;
  private static final int HALF_DAY = 5;
  private static final int HOUR = 6;
  private static final int HOUR_OF_HALF = 7;
  private static final int MINUTE = 8;
  private static final int SECOND = 9;
  private static final int MICRO = 10;
  private static final int OFFSET = 11;
  private static final int FIELDS = 12;

  private final PatternPart[] parts;

  /**
   * For a number, the digits that the numbers right after it need; for an opening bracket, its
   * closing one.
   */
  private final int[] lookahead;

  /** The fields, then a copy of them for each optional section that is open. */
  private final int[] fields;

  private final TextCursor in = new TextCursor();
  private final ZoneCache zones = new ZoneCache();
  private @Nullable Zone namedZone;
  private long days;
  private int secondOfDay;
  private long micros;

  /** Throws {@link MillraceException} if the pattern is not valid for parsing. */
  public DatePatternParser(String pattern) {
    parts = PatternSyntax.split(pattern, true).toArray(PatternPart[]::new);
    lookahead = new int[parts.length];
    Deque<Integer> closings = new ArrayDeque<>();
    int sections = 0;
    int reserved = 0;
    for (int i = parts.length - 1; i >= 0; i--) {
      lookahead[i] = reserved;
      reserved = parts[i].isFixedWidth() ? reserved + parts[i].count() : 0;
      if (parts[i].letter() == ']') {
        closings.push(i);
      } else if (parts[i].letter() == '[') {
        lookahead[i] = closings.isEmpty() ? parts.length : closings.pop();
        sections++;
      }
    }
    fields = new int[FIELDS * (sections + 1)];
  }

  /** The date that was last parsed. */
  public int days() {
    return (int) days;
  }

  /** The timestamp that was last parsed. */
  public long micros() {
    return micros;
  }

  public boolean parseDate(byte[] text, int from, int to) {
    return read(text, from, to) && days == (int) days;
  }

  public boolean parseTimestamp(byte[] text, int from, int to, Zone defaultZone) {
    return read(text, from, to) && resolve(namedZone == null ? defaultZone : namedZone);
  }

  /** Text that has a zone or an offset is not valid. */
  public boolean parseTimestampNtz(byte[] text, int from, int to) {
    return read(text, from, to)
        && namedZone == null
        && fields[OFFSET] == UNSET
        && resolve(Zone.UTC);
  }

  /** The wall-clock reading in the text, whatever zone or offset it has. */
  public boolean parseIgnoringZone(byte[] text, int from, int to) {
    if (!read(text, from, to)) {
      return false;
    }
    fields[OFFSET] = UNSET;
    return resolve(Zone.UTC);
  }

  private boolean resolve(Zone zone) {
    long local = days * Dates.SECONDS_PER_DAY + secondOfDay;
    int offset =
        namedZone == null && fields[OFFSET] != UNSET ? fields[OFFSET] : zone.offsetAtLocal(local);
    micros = Micros.of(local - offset, get(MICRO, 0));
    return micros != Micros.OUT_OF_RANGE;
  }

  private boolean read(byte[] text, int from, int to) {
    in.start(text, from, to);
    Arrays.fill(fields, 0, FIELDS, UNSET);
    namedZone = null;
    return readParts(0, parts.length, 1) && in.atEnd() && resolveDate() && resolveTime();
  }

  private boolean readParts(int first, int end, int depth) {
    for (int i = first; i < end; i++) {
      if (parts[i].letter() == '[') {
        readOptional(i + 1, lookahead[i], depth);
        i = lookahead[i];
      } else if (!readPart(parts[i], lookahead[i])) {
        return false;
      }
    }
    return true;
  }

  private void readOptional(int first, int end, int depth) {
    int start = in.at;
    Zone zone = namedZone;
    System.arraycopy(fields, 0, fields, depth * FIELDS, FIELDS);
    if (!readParts(first, end, depth + 1)) {
      in.at = start;
      namedZone = zone;
      System.arraycopy(fields, depth * FIELDS, fields, 0, FIELDS);
    }
  }

  private boolean readPart(PatternPart part, int reserved) {
    OffsetStyle style = part.offset();
    if (style != null) {
      int offset = style.parse(in);
      return offset != OffsetStyle.INVALID && set(OFFSET, offset);
    }
    return switch (part.letter()) {
      case 'y' -> readYear(part, reserved);
      case 'S' -> in.digitsAhead() > 0 && set(MICRO, in.fraction(part.count()));
      case 'V' -> readZoneId();
      case 'z' ->
          readZoneName(part.count() < 4 ? DatePattern.SHORT_ZONE_NAME : DatePattern.FULL_ZONE_NAME);
      default -> {
        int value = part.names().isEmpty() ? readNumber(part, reserved) : readName(part.names());
        yield value >= 0 && store(part.letter(), value);
      }
    };
  }

  private boolean store(char letter, int value) {
    return switch (letter) {
      case 'G' -> set(ERA, value);
      case 'M', 'L' -> set(MONTH, value);
      case 'd' -> set(DAY, value);
      case 'D' -> set(DAY_OF_YEAR, value);
      case 'a' -> set(HALF_DAY, value - 1);
      case 'H' -> value < 24 && set(HOUR, value);
      case 'k' -> value >= 1 && value <= 24 && set(HOUR, value % 24);
      case 'K' -> value < 12 && set(HOUR_OF_HALF, value);
      case 'h' -> value >= 1 && value <= 12 && set(HOUR_OF_HALF, value % 12);
      case 'm' -> value < 60 && set(MINUTE, value);
      case 's' -> value < 60 && set(SECOND, value);
      default -> true;
    };
  }

  private int readNumber(PatternPart part, int reserved) {
    int min = part.count();
    int max =
        part.isFixedWidth()
            ? min
            : Math.max(min, Math.min(MAX_DIGITS, in.digitsAhead() - reserved));
    return (int) in.number(min, max);
  }

  private boolean readYear(PatternPart part, int reserved) {
    if (part.count() == 2) {
      int year = readNumber(part, reserved);
      return year >= 0 && set(YEAR, 2000 + year);
    }
    boolean padded = part.count() >= 4;
    boolean plus = padded && in.accept('+');
    boolean minus = !plus && in.accept('-');
    int start = in.at;
    int year = readNumber(part, reserved);
    boolean needsPlus = padded && in.at - start > part.count();
    return year >= 0 && (minus ? year > 0 : plus == needsPlus) && set(YEAR, minus ? -year : year);
  }

  /** Which name comes next, counting from 1, or -1. */
  private int readName(List<Bytes> names) {
    for (int i = 0; i < names.size(); i++) {
      Bytes name = names.get(i);
      int matched = 0;
      int limit = Math.min(name.length(), in.end - in.at);
      while (matched < limit
          && Ascii.toLower(in.text[in.at + matched]) == Ascii.toLower(name.byteAt(matched))) {
        matched++;
      }
      if (matched == name.length()) {
        in.at += matched;
        return i + 1;
      }
    }
    return -1;
  }

  private boolean readZoneId() {
    int start = in.at;
    while (in.at < in.end
        && (Character.isLetterOrDigit(in.text[in.at]) || "/_+-:".indexOf(in.text[in.at]) >= 0)) {
      in.at++;
    }
    namedZone = zones.find(in.text, start, in.at);
    return namedZone != null;
  }

  private boolean readZoneName(DateTimeFormatter names) {
    ParsePosition position = new ParsePosition(0);
    try {
      TemporalAccessor parsed =
          names.parse(
              new String(in.text, in.at, in.end - in.at, StandardCharsets.ISO_8859_1), position);
      namedZone = Zone.of(ZoneId.from(parsed));
    } catch (DateTimeException e) {
      return false;
    }
    in.at += position.getIndex();
    return true;
  }

  private boolean resolveDate() {
    int year = get(YEAR, 1970);
    if (fields[ERA] != UNSET && year < 1) {
      return false;
    }
    year = fields[ERA] == 1 ? 1 - year : year;
    if (fields[DAY_OF_YEAR] == UNSET) {
      days = Dates.toDays(year, get(MONTH, 1), get(DAY, 1));
      return Dates.isValid(year, get(MONTH, 1), get(DAY, 1));
    }
    days = Dates.toDays(year, 1, 1) + fields[DAY_OF_YEAR] - 1;
    long civil = Dates.civil((int) days);
    return Dates.yearOf(civil) == year
        && set(MONTH, Dates.monthOf(civil))
        && set(DAY, Dates.dayOf(civil));
  }

  private boolean resolveTime() {
    int hour = get(HOUR, get(HALF_DAY, 0) * 12 + get(HOUR_OF_HALF, 0));
    secondOfDay = hour * 3600 + get(MINUTE, 0) * 60 + get(SECOND, 0);
    return set(HALF_DAY, hour / 12) && set(HOUR_OF_HALF, hour % 12);
  }

  private int get(int field, int otherwise) {
    return fields[field] == UNSET ? otherwise : fields[field];
  }

  /** Returns false if the text already gave the field another value. */
  private boolean set(int field, int value) {
    boolean agrees = get(field, value) == value;
    fields[field] = value;
    return agrees;
  }
}
