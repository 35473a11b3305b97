package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.arithmetic.DatetimeMath;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SessionZone;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.time.ZoneCache;
import dev.millrace.internal.types.AtomicType;
import java.time.ZoneOffset;

/**
 * Conversions between time zones. A time in a gap moves later; one that occurs twice is the
 * earlier.
 */
public final class ZoneFunctions {
  private ZoneFunctions() {}

  /**
   * Scratch for a call whose strings all name zones. Those that are constant are checked at once.
   */
  public static final class Zones {
    private final ZoneCache cache = new ZoneCache();

    public Zones(CallSite site) {
      for (Expr argument : site.arguments()) {
        if (argument instanceof Literal literal
            && literal.type() == AtomicType.STRING
            && literal.value() instanceof String name) {
          named(Bytes.utf8(name));
        }
      }
    }

    Zone named(Bytes name) {
      Zone zone = cache.find(name.array(), name.offset(), name.end());
      if (zone == null) {
        throw new MillraceException(
            "INVALID_TIMEZONE",
            "'%s' is not a time zone. Use a region such as 'Europe/Paris' or an offset such as '+01:00'."
                .formatted(name));
      }
      return zone;
    }
  }

  @SqlFunction(
      name = "current_timezone",
      summary = "The session's time zone.",
      example = "current_timezone()",
      result = "UTC")
  public static Expr currentTimezone(Expressions sql) {
    return Literal.of(
        sql.zone().equals(ZoneOffset.UTC) ? "UTC" : sql.zone().getId(), AtomicType.STRING);
  }

  @SqlFunction(
      name = "from_utc_timestamp",
      summary = "Shifts a timestamp so that in UTC it reads as the wall clock of the zone.",
      example = "from_utc_timestamp('2025-01-10 12:00:00', 'Asia/Tokyo')",
      result = "2025-01-10 21:00:00")
  @Sql("timestamp")
  public static long fromUtc(@Sql("timestamp") long micros, Bytes zone, @Scratch Zones zones) {
    return convert(micros, Zone.UTC, zones.named(zone));
  }

  @SqlFunction(
      name = "to_utc_timestamp",
      summary =
          "Takes a timestamp's reading in UTC as the wall clock of the zone, and gives that instant.",
      example = "to_utc_timestamp('2025-01-10 21:00:00', 'Asia/Tokyo')",
      result = "2025-01-10 12:00:00")
  @Sql("timestamp")
  public static long toUtc(@Sql("timestamp") long micros, Bytes zone, @Scratch Zones zones) {
    return convert(micros, zones.named(zone), Zone.UTC);
  }

  @SqlFunction(
      name = "convert_timezone",
      summary =
          "A wall-clock time of the first zone, or of the session's if only one is named, as it reads in the other.",
      example =
          "convert_timezone('Asia/Tokyo', 'Europe/Rome', TIMESTAMP_NTZ '2025-01-10 21:00:00')",
      result = "2025-01-10 13:00:00")
  @Sql("timestamp_ntz")
  public static long convertTimezone(
      Bytes source, Bytes target, @Sql("timestamp_ntz") long local, @Scratch Zones zones) {
    return convert(local, zones.named(source), zones.named(target));
  }

  @SqlFunction(name = "convert_timezone")
  @Sql("timestamp_ntz")
  public static long convertFromSession(
      Bytes target,
      @Sql("timestamp_ntz") long local,
      @Scratch SessionZone source,
      @Scratch Zones zones) {
    return convert(local, source.get(), zones.named(target));
  }

  static long convert(long local, Zone source, Zone target) {
    try {
      return target.toLocal(source.toInstant(local));
    } catch (ArithmeticException e) {
      throw DatetimeMath.outOfRange("a timestamp");
    }
  }
}
