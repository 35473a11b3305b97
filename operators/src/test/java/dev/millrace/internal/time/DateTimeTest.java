package dev.millrace.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.types.IntervalType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The calendar, zones, and dates and intervals as text, against java.time. */
class DateTimeTest {
  private static final int CASES = 10_000;
  private static final List<ZoneId> ZONES =
      Stream.of(
              "UTC",
              "+05:45",
              "America/Los_Angeles",
              "America/Sao_Paulo",
              "Europe/Dublin",
              "Australia/Lord_Howe",
              "Pacific/Apia",
              "Africa/Casablanca")
          .map(ZoneId::of)
          .toList();

  private final Random random = new Random(1970);
  private final DateTimeParser parser = new DateTimeParser();
  private final BytesBuilder out = new BytesBuilder();

  @Test
  void datesFollowTheCalendar() {
    for (int i = 0; i < CASES; i++) {
      int days = random.nextInt() >> random.nextInt(20);
      int months = random.nextInt(-500, 500);
      LocalDate date = LocalDate.ofEpochDay(days);
      assertThat(Dates.dayOfWeek(days)).isEqualTo(date.getDayOfWeek().getValue());
      assertThat(Dates.dayOfYear(days)).isEqualTo(date.getDayOfYear());
      assertThat(Dates.plusMonths(days, months)).isEqualTo(date.plusMonths(months).toEpochDay());
      DateTimePrinter.appendDate(out.clear(), days);
      assertThat(out.view()).hasToString(date.toString());
      assertThat(parser.parseDate(out.array(), 0, out.length())).as("%s", date).isTrue();
      assertThat(parser.days()).isEqualTo(days);
    }
  }

  @Test
  void zonesAgreeAroundTheirTransitions() {
    for (int i = 0; i < CASES; i++) {
      ZonedDateTime moment = nextMoment();
      Zone zone = Zone.of(moment.getZone());
      int shift = random.nextInt(-2, 3);
      LocalDateTime wall = moment.toLocalDateTime().plusMinutes(random.nextInt(-90, 90));
      assertThat(zone.offsetAt(micros(moment)))
          .as("%s", moment)
          .isEqualTo(moment.getOffset().getTotalSeconds());
      assertThat(zone.toInstant(micros(wall.atZone(ZoneOffset.UTC))))
          .isEqualTo(micros(wall.atZone(moment.getZone())));
      ZonedDateTime start = moment.minusDays(shift);
      assertThat(zone.plusDays(micros(start), shift)).isEqualTo(micros(start.plusDays(shift)));
      assertThat(zone.plusMonths(micros(moment), shift))
          .isEqualTo(micros(moment.plusMonths(shift)));
      assertThat(zone.startOfDay(zone.dateAt(micros(moment))))
          .as("%s", moment)
          .isEqualTo(micros(moment.toLocalDate().atStartOfDay(moment.getZone())));
    }
  }

  @Test
  void timestampsPrintAndParse() {
    DateTimeFormatter asCast =
        new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
            .toFormatter(Locale.US);
    DateTimeFormatter asJson =
        DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXXXX", Locale.US);
    for (int i = 0; i < CASES; i++) {
      ZonedDateTime moment = nextMoment();
      Zone zone = Zone.of(moment.getZone());
      DateTimePrinter.appendIsoTimestamp(out.clear(), micros(moment), zone);
      assertThat(out.view()).hasToString(asJson.format(moment));
      DateTimePrinter.appendTimestamp(out.clear(), micros(moment), zone);
      assertThat(out.view()).hasToString(asCast.format(moment));
      assertThat(parser.parseTimestamp(out.array(), 0, out.length(), zone)).isTrue();
      assertThat(parser.micros()).isEqualTo(micros(moment.withEarlierOffsetAtOverlap()));
      out.appendAscii(moment.getOffset().getId());
      assertThat(parser.parseTimestamp(out.array(), 0, out.length(), Zone.UTC))
          .as("%s", moment)
          .isTrue();
      assertThat(parser.micros()).isEqualTo(micros(moment));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dd/MM/yyyy HH:mm:ss.SSSSSS XXXXX",
        "MMMM d, yyyy 'at' h:mm:ss.SSSSSS a xxxxx",
        "yyyy-DDD kk mm ss SSSSSS ZZZZZ",
        "yyyyMMddHHmmss.SSSSSSXXXX"
      })
  void patternsPrintAsTheJdkDoesAndReadBack(String pattern) {
    DateTimeFormatter jdk = DateTimeFormatter.ofPattern(pattern, Locale.US);
    DatePattern printer = new DatePattern(pattern);
    DatePatternParser reader = new DatePatternParser(pattern);
    for (int i = 0; i < CASES / 5; i++) {
      ZonedDateTime moment = nextMoment();
      printer.format(out.clear(), micros(moment), Zone.of(moment.getZone()));
      assertThat(out.view()).hasToString(jdk.format(moment));
      assertThat(reader.parseTimestamp(out.array(), 0, out.length(), Zone.UTC))
          .as("%s", out.view())
          .isTrue();
      assertThat(reader.micros()).isEqualTo(micros(moment));
    }
  }

  @Test
  void intervalsOfEveryTypeReadBack() {
    IntervalType.Unit[] units = IntervalType.Unit.values();
    IntervalParser intervals = new IntervalParser();
    for (int i = 0; i < CASES; i++) {
      int start = random.nextInt(units.length);
      IntervalType type =
          new IntervalType(
              units[start], units[random.nextInt(start, start < 2 ? 2 : units.length)]);
      long value =
          Intervals.truncate(
              random.nextLong() >> random.nextInt(type.isYearMonth() ? 32 : 0, 64), type);
      Intervals.append(out.clear(), value, type);
      assertThat(intervals.parse(out.array(), 0, out.length(), type)).as("%s", out.view()).isTrue();
      assertThat(intervals.value()).isEqualTo(value);
    }
  }

  /** Between 1850 and 3000, and mostly within two hours of a change of offset. */
  private ZonedDateTime nextMoment() {
    ZoneId zone = ZONES.get(random.nextInt(ZONES.size()));
    Instant instant =
        Instant.ofEpochSecond(
            random.nextLong(
                -3_700_000_000L, random.nextBoolean() ? 2_000_000_000L : 32_000_000_000L));
    ZoneOffsetTransition change = zone.getRules().nextTransition(instant);
    if (change != null && random.nextInt(4) > 0) {
      instant = change.getInstant().plusSeconds(random.nextInt(-7200, 7200));
    }
    return instant
        .plus(random.nextInt(3) * random.nextLong(500_000), ChronoUnit.MICROS)
        .atZone(zone);
  }

  private static long micros(ZonedDateTime moment) {
    return moment.toEpochSecond() * Micros.PER_SECOND + moment.get(ChronoField.MICRO_OF_SECOND);
  }
}
