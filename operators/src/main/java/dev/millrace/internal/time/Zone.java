package dev.millrace.internal.time;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A time zone whose offsets are looked up without allocating. Instances are immutable and shared.
 * "Local" numbers are wall-clock readings, counted as if they were UTC. Results past a long throw
 * {@link ArithmeticException}.
 */
public final class Zone {
  private static final Map<ZoneId, Zone> KNOWN = new ConcurrentHashMap<>();
  public static final Zone UTC = of(ZoneOffset.UTC);

  /**
   * From 2100 on every zone follows yearly rules, which repeat with the calendar, every 400 years.
   */
  private static final long CYCLE_START = 4_102_444_800L;

  private static final long CYCLE_SECONDS = 146_097L * Dates.SECONDS_PER_DAY;
  private static final Pattern SHORT_HOUR = Pattern.compile("([+-])(\\d):");
  private static final Pattern SHORT_MINUTE = Pattern.compile("([+-]\\d\\d):(\\d)$");

  private final ZoneId id;
  private final long[] transitions;

  /** For each transition, the first wall-clock second that is read with its new offset. */
  private final long[] localTransitions;

  /** The offset before each transition, and then the one after the last. */
  private final int[] offsets;

  private Zone(ZoneId id) {
    this.id = id;
    ZoneRules rules = id.getRules();
    List<ZoneOffsetTransition> all =
        Stream.iterate(
                rules.nextTransition(Instant.MIN),
                next -> next != null && next.toEpochSecond() < CYCLE_START + CYCLE_SECONDS,
                next -> rules.nextTransition(next.getInstant()))
            .toList();
    transitions = new long[all.size()];
    localTransitions = new long[all.size()];
    offsets = new int[all.size() + 1];
    offsets[0] = rules.getOffset(Instant.MIN).getTotalSeconds();
    for (int i = 0; i < all.size(); i++) {
      transitions[i] = all.get(i).toEpochSecond();
      offsets[i + 1] = all.get(i).getOffsetAfter().getTotalSeconds();
      localTransitions[i] = transitions[i] + Math.max(offsets[i], offsets[i + 1]);
    }
  }

  public static Zone of(ZoneId id) {
    // Fixed offsets are cheap to make, and too many to keep.
    return id.getRules().isFixedOffset() ? new Zone(id) : KNOWN.computeIfAbsent(id, Zone::new);
  }

  /** The zone of a region, an offset or a short name such as PST; null if there is none. */
  public static @Nullable Zone find(String name) {
    String padded =
        SHORT_MINUTE
            .matcher(SHORT_HOUR.matcher(name).replaceFirst("$10$2:"))
            .replaceFirst("$1:0$2");
    try {
      return of(ZoneId.of(padded, ZoneId.SHORT_IDS));
    } catch (DateTimeException e) {
      return null;
    }
  }

  public ZoneId id() {
    return id;
  }

  /** Seconds east of UTC at an instant. */
  public int offsetAt(long micros) {
    return transitions.length == 0
        ? offsets[0]
        : lookUp(transitions, Math.floorDiv(micros, Micros.PER_SECOND));
  }

  /**
   * Seconds east of UTC at a wall-clock second. In a gap or an overlap, it is the offset before the
   * change.
   */
  public int offsetAtLocal(long localSeconds) {
    return transitions.length == 0 ? offsets[0] : lookUp(localTransitions, localSeconds);
  }

  public long toLocal(long micros) {
    return Math.addExact(micros, offsetAt(micros) * Micros.PER_SECOND);
  }

  public long toInstant(long localMicros) {
    return Math.subtractExact(
        localMicros,
        offsetAtLocal(Math.floorDiv(localMicros, Micros.PER_SECOND)) * Micros.PER_SECOND);
  }

  /**
   * As {@link #toInstant(long)}, but a time that occurs twice keeps the offset of {@code origin} if
   * it can.
   */
  public long toInstant(long localMicros, long origin) {
    int preferred = offsetAt(origin);
    long candidate = Math.subtractExact(localMicros, preferred * Micros.PER_SECOND);
    return offsetAt(candidate) == preferred ? candidate : toInstant(localMicros);
  }

  /** The date on the wall at an instant. */
  public int dateAt(long micros) {
    return (int)
        Math.floorDiv(
            Math.floorDiv(micros, Micros.PER_SECOND) + offsetAt(micros), Dates.SECONDS_PER_DAY);
  }

  /** The first instant of a date. */
  public long startOfDay(int days) {
    return toInstant(Math.multiplyExact(Micros.PER_DAY, days));
  }

  /** The same time on the wall, some days later. */
  public long plusDays(long micros, long days) {
    return days == 0
        ? micros
        : toInstant(
            Math.addExact(toLocal(micros), Math.multiplyExact(days, Micros.PER_DAY)), micros);
  }

  /** The same time on the wall, some months later. */
  public long plusMonths(long micros, long months) {
    int date = dateAt(micros);
    return plusDays(micros, Dates.plusMonths(date, months) - date);
  }

  /** Adds a day-time interval: its whole days on the wall, and the rest as elapsed time. */
  public long plusDayTime(long micros, long interval) {
    return transitions.length == 0
        ? Math.addExact(micros, interval)
        : Math.addExact(plusDays(micros, interval / Micros.PER_DAY), interval % Micros.PER_DAY);
  }

  private int lookUp(long[] starts, long seconds) {
    long key =
        seconds < CYCLE_START ? seconds : CYCLE_START + (seconds - CYCLE_START) % CYCLE_SECONDS;
    int found = Arrays.binarySearch(starts, key);
    return offsets[found >= 0 ? found + 1 : -found - 1];
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Zone zone && id.equals(zone.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }

  @Override
  public String toString() {
    return id.getId();
  }
}
