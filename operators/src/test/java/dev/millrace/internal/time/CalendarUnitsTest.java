package dev.millrace.internal.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Compares truncation and unit arithmetic with java.time, mostly near changes of offset. */
class CalendarUnitsTest {
  private static final List<String> ZONES =
      List.of(
          "UTC", "America/New_York", "America/Sao_Paulo", "Australia/Lord_Howe", "Asia/Kathmandu");
  private static final Map<DatetimeUnit, ChronoUnit> UNITS =
      Map.of(
          DatetimeUnit.SECOND,
          ChronoUnit.SECONDS,
          DatetimeUnit.HOUR,
          ChronoUnit.HOURS,
          DatetimeUnit.DAY,
          ChronoUnit.DAYS,
          DatetimeUnit.WEEK,
          ChronoUnit.WEEKS,
          DatetimeUnit.MONTH,
          ChronoUnit.MONTHS,
          DatetimeUnit.YEAR,
          ChronoUnit.YEARS);

  private final Random random = new Random(11);

  @Test
  void addsAndCountsUnits() {
    for (int i = 0; i < 5_000; i++) {
      ZonedDateTime start = moment();
      Zone zone = Zone.of(start.getZone());
      int count = random.nextInt(61) - 30;
      LocalDateTime from = start.toLocalDateTime();
      LocalDateTime to = from.plusMonths(count).plusHours(random.nextInt(97) - 48);
      UNITS.forEach(
          (unit, peer) -> {
            assertThat(unit.add(micros(start), count, zone))
                .as("%s + %s %s", start, count, unit)
                .isEqualTo(micros(start.plus(count, peer)));
            assertThat(
                    unit.between(
                        micros(from.atZone(ZoneOffset.UTC)), micros(to.atZone(ZoneOffset.UTC))))
                .as("%s from %s to %s", unit, from, to)
                .isEqualTo(peer.between(from, to));
          });
    }
  }

  @Test
  void truncates() {
    for (int i = 0; i < 5_000; i++) {
      ZonedDateTime moment = moment();
      LocalDate date = moment.toLocalDate();
      ZoneId zone = moment.getZone();
      Map.of(
              Truncation.MINUTE, moment.truncatedTo(ChronoUnit.MINUTES),
              Truncation.HOUR, moment.truncatedTo(ChronoUnit.HOURS),
              Truncation.DAY, moment.truncatedTo(ChronoUnit.DAYS),
              Truncation.WEEK, date.with(DayOfWeek.MONDAY).atStartOfDay(zone),
              Truncation.QUARTER, date.with(IsoFields.DAY_OF_QUARTER, 1).atStartOfDay(zone),
              Truncation.YEAR, date.withDayOfYear(1).atStartOfDay(zone))
          .forEach(
              (unit, expected) ->
                  assertThat(unit.ofTimestamp(micros(moment), Zone.of(zone)))
                      .as("%s of %s", unit, moment)
                      .isEqualTo(micros(expected)));
    }
  }

  private ZonedDateTime moment() {
    ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
    Instant instant = Instant.ofEpochSecond(random.nextInt());
    ZoneOffsetTransition change = zone.getRules().nextTransition(instant);
    return (change == null ? instant : change.getInstant())
        .plusSeconds((random.nextInt(121) - 60) * 1799L)
        .atZone(zone);
  }

  private static long micros(ZonedDateTime moment) {
    return moment.toEpochSecond() * Micros.PER_SECOND;
  }
}
