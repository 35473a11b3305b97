package dev.millrace.internal.time;

import org.jspecify.annotations.Nullable;

/**
 * Reads dates and timestamps in the lenient forms that CAST accepts. Each method takes the text
 * from {@code from} up to {@code to}, ignores blanks around it, and says whether it was valid. One
 * thread uses an instance.
 */
public final class DateTimeParser {
  private final TextCursor in = new TextCursor();
  private final ZoneCache zones = new ZoneCache();
  private long days;
  private boolean hasDay;
  private boolean timeOnly;
  private int secondOfDay;
  private int microOfSecond;
  private @Nullable Zone namedZone;
  private long micros;

  /** The date that was last parsed. */
  public int days() {
    return (int) days;
  }

  /** The timestamp that was last parsed. */
  public long micros() {
    return micros;
  }

  /** Whether the timestamp that was last parsed named its zone. */
  public boolean hasZone() {
    return namedZone != null;
  }

  /** {@code [+-]yyyy[-m[-d]]}; after a whole date, a space or a T may be followed by anything. */
  public boolean parseDate(byte[] text, int from, int to) {
    in.startTrimmed(text, from, to);
    return readDate(7) && (in.atEnd() || acceptTimeSeparator()) && days == (int) days;
  }

  /**
   * A date, then optionally {@code h[:m[:s[.fraction][zone]]]}. A time alone is on today's date.
   */
  public boolean parseTimestamp(byte[] text, int from, int to, Zone defaultZone) {
    if (!read(text, from, to)) {
      return false;
    }
    Zone zone = namedZone == null ? defaultZone : namedZone;
    if (timeOnly) {
      days = zone.dateAt(System.currentTimeMillis() * Micros.PER_MILLI);
    }
    return resolve(zone);
  }

  /** As {@link #parseTimestamp}, but any zone is ignored, and the date is required. */
  public boolean parseTimestampNtz(byte[] text, int from, int to) {
    return read(text, from, to) && !timeOnly && resolve(Zone.UTC);
  }

  private boolean resolve(Zone zone) {
    long local = days * Dates.SECONDS_PER_DAY + secondOfDay;
    micros = Micros.of(local - zone.offsetAtLocal(local), microOfSecond);
    return micros != Micros.OUT_OF_RANGE;
  }

  private boolean read(byte[] text, int from, int to) {
    in.startTrimmed(text, from, to);
    secondOfDay = 0;
    microOfSecond = 0;
    namedZone = null;
    timeOnly = (in.at == from && in.accept('T')) || startsWithHour();
    if (timeOnly) {
      return readTime();
    }
    return readDate(6) && (in.atEnd() || (acceptTimeSeparator() && readTime()));
  }

  private boolean startsWithHour() {
    return in.end - in.at > 2 && (in.text[in.at + 1] == ':' || in.text[in.at + 2] == ':');
  }

  private boolean acceptTimeSeparator() {
    return hasDay && (in.accept('T') || in.accept(' '));
  }

  private boolean readDate(int maxYearDigits) {
    boolean negative = in.acceptSign();
    long digits = in.number(4, maxYearDigits);
    int month = in.accept('-') ? (int) in.number(1, 2) : 1;
    hasDay = in.accept('-');
    int day = hasDay ? (int) in.number(1, 2) : 1;
    long year = negative ? -digits : digits;
    if (digits < 0 || !Dates.isValid(year, month, day)) {
      return false;
    }
    days = Dates.toDays(year, month, day);
    return true;
  }

  private boolean readTime() {
    int hour = (int) in.number(1, 2);
    int minute = in.accept(':') ? (int) in.number(1, 2) : 0;
    boolean hasSecond = in.accept(':');
    int second = hasSecond ? (int) in.number(1, 2) : 0;
    if ((hour | minute | second) < 0 || hour > 23 || minute > 59 || second > 59) {
      return false;
    }
    secondOfDay = hour * 3600 + minute * 60 + second;
    if (hasSecond && in.accept('.')) {
      microOfSecond = in.fraction(Integer.MAX_VALUE);
    }
    return in.atEnd() || (hasSecond && readZone());
  }

  private boolean readZone() {
    in.acceptBlanks();
    namedZone =
        in.end - in.at == 1 && in.text[in.at] == 'Z'
            ? Zone.UTC
            : zones.find(in.text, in.at, in.end);
    return namedZone != null;
  }
}
