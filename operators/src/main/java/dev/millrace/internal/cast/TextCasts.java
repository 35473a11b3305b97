package dev.millrace.internal.cast;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SessionZone;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.text.NumberParser;
import dev.millrace.internal.time.DateTimeParser;
import dev.millrace.internal.time.IntervalParser;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import org.jspecify.annotations.Nullable;

/** Casts to and from strings; "local" is TIMESTAMP_NTZ. */
public final class TextCasts {
  private TextCasts() {}

  /** Scratch that prints values of the type of a call's first argument. */
  public static final class Printer {
    private final ValuePrinter printer;

    public Printer(CallSite site) {
      printer = ValuePrinter.of(site.argumentType(0), Zone.of(site.zone()));
    }
  }

  public static Bytes print(Value value, @Scratch Printer scratch, @Scratch BytesBuilder out) {
    scratch.printer.append(value, out);
    return out.view();
  }

  public static @Nullable Value stringToBoolean(
      Bytes text, @Scratch CastTarget target, @Scratch NumberParser parser) {
    return parser.parseBoolean(text.array(), text.offset(), text.end())
        ? target.result.setBoolean(parser.booleanValue())
        : target.malformed(text);
  }

  public static @Nullable Value stringToIntegral(
      Bytes text, @Scratch CastTarget target, @Scratch NumberParser parser) {
    return parser.parseLong(text.array(), text.offset(), text.end())
            && target.holds(parser.longValue())
        ? target.result.setLong(parser.longValue())
        : target.malformed(text);
  }

  public static @Nullable Value stringToFloat(
      Bytes text, @Scratch CastTarget target, @Scratch NumberParser parser) {
    return parser.parseFloat(text.array(), text.offset(), text.end())
        ? target.result.setFloat(parser.floatValue())
        : target.malformed(text);
  }

  public static @Nullable Value stringToDouble(
      Bytes text, @Scratch CastTarget target, @Scratch NumberParser parser) {
    return parser.parseDouble(text.array(), text.offset(), text.end())
        ? target.result.setDouble(parser.doubleValue())
        : target.malformed(text);
  }

  public static @Nullable Value stringToDecimal(
      Bytes text, @Scratch CastTarget target, @Scratch NumberParser parser) {
    Decimal parsed = target.decimal;
    if (!parser.parseDecimal(text.array(), text.offset(), text.end(), parsed)) {
      return target.malformed(text);
    }
    if (parsed.signum() != 0 && Decimals.integerDigits(parsed) > DecimalType.MAX_PRECISION) {
      return target.fail(
          "NUMERIC_OUT_OF_SUPPORTED_RANGE",
          "has more than 38 digits, too many for",
          target.result.setBytes(text));
    }
    return target.round(parsed);
  }

  public static @Nullable Value stringToDate(
      Bytes text, @Scratch CastTarget target, @Scratch DateTimeParser parser) {
    return parser.parseDate(text.array(), text.offset(), text.end())
        ? target.result.setInt(parser.days())
        : target.malformed(text);
  }

  public static @Nullable Value stringToTimestamp(
      Bytes text,
      @Scratch CastTarget target,
      @Scratch DateTimeParser parser,
      @Scratch SessionZone zone) {
    return parser.parseTimestamp(text.array(), text.offset(), text.end(), zone.get())
        ? target.result.setLong(parser.micros())
        : target.malformed(text);
  }

  public static @Nullable Value stringToLocal(
      Bytes text, @Scratch CastTarget target, @Scratch DateTimeParser parser) {
    return parser.parseTimestampNtz(text.array(), text.offset(), text.end())
        ? target.result.setLong(parser.micros())
        : target.malformed(text);
  }

  public static @Nullable Value stringToInterval(
      Bytes text, @Scratch CastTarget target, @Scratch IntervalParser parser) {
    IntervalType type = (IntervalType) target.type;
    if (parser.parse(text.array(), text.offset(), text.end(), type)) {
      return target.result.setLong(parser.value());
    }
    if (target.orNull) {
      return null;
    }
    throw parser.failure(text.toString(), type);
  }
}
