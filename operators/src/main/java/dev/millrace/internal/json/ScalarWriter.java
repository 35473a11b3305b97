package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.text.Base64Codec;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.text.PowersOfTen;
import dev.millrace.internal.time.DatePattern;
import dev.millrace.internal.time.DateTimePrinter;
import dev.millrace.internal.time.Intervals;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;

/** Writes every type that is not a container, as Spark does. */
final class ScalarWriter {
  /** A decimal whose first digit comes later than this after the point takes an exponent. */
  private static final int MAX_PLAIN_PLACES = 6;

  private ScalarWriter() {}

  static ValueWriter of(DataType type, JsonOptions.TimeFormats times) {
    if (type instanceof DecimalType decimal) {
      Decimal value = new Decimal();
      return (row, i, out) -> appendDecimal(row.getDecimal(i, decimal.scale(), value), out);
    }
    if (type instanceof IntervalType interval) {
      return quoted((row, i, out) -> Intervals.append(out, row.getLong(i), interval));
    }
    Bytes bytes = new Bytes();
    return switch ((AtomicType) type) {
      case VOID -> (row, i, out) -> out.appendAscii("null");
      case BOOLEAN -> (row, i, out) -> out.appendAscii(row.getBoolean(i) ? "true" : "false");
      case TINYINT, SMALLINT, INT, BIGINT ->
          (row, i, out) -> NumberPrinter.appendLong(out, row.getLong(i));
      case FLOAT -> (row, i, out) -> appendFloat(row.getFloat(i), out);
      case DOUBLE -> (row, i, out) -> appendDouble(row.getDouble(i), out);
      case STRING -> (row, i, out) -> JsonStrings.quote(row.getBytes(i, bytes), out);
      case BINARY -> quoted((row, i, out) -> Base64Codec.encode(row.getBytes(i, bytes), out));
      case DATE -> date(times);
      case TIMESTAMP -> timestamp(times);
      case TIMESTAMP_NTZ -> timestampNtz(times);
    };
  }

  static void appendDouble(double value, BytesBuilder out) {
    if (Double.isFinite(value)) {
      NumberPrinter.appendDouble(out, value);
    } else {
      NumberPrinter.appendDouble(out.append('"'), value);
      out.append('"');
    }
  }

  /** Puts text that may need escapes in quotes. */
  static ValueWriter escaped(ValueWriter text) {
    BytesBuilder scratch = new BytesBuilder();
    return (row, i, out) -> {
      text.write(row, i, scratch.clear());
      JsonStrings.quote(scratch.view(), out);
    };
  }

  private static ValueWriter quoted(ValueWriter ascii) {
    return (row, i, out) -> {
      ascii.write(row, i, out.append('"'));
      out.append('"');
    };
  }

  private static ValueWriter date(JsonOptions.TimeFormats times) {
    if (times.date() != null) {
      DatePattern pattern = new DatePattern(times.date());
      return escaped((row, i, out) -> pattern.formatDate(out, row.getInt(i)));
    }
    return quoted((row, i, out) -> DateTimePrinter.appendDate(out, row.getInt(i)));
  }

  private static ValueWriter timestamp(JsonOptions.TimeFormats times) {
    Zone zone = times.zone();
    if (times.timestamp() != null) {
      return patterned(times.timestamp(), zone);
    }
    return quoted((row, i, out) -> DateTimePrinter.appendIsoTimestamp(out, row.getLong(i), zone));
  }

  private static ValueWriter timestampNtz(JsonOptions.TimeFormats times) {
    if (times.timestampNtz() != null) {
      return patterned(times.timestampNtz(), Zone.UTC);
    }
    return quoted((row, i, out) -> DateTimePrinter.appendIsoTimestampNtz(out, row.getLong(i)));
  }

  private static ValueWriter patterned(String format, Zone zone) {
    DatePattern pattern = new DatePattern(format);
    return escaped((row, i, out) -> pattern.format(out, row.getLong(i), zone));
  }

  private static void appendFloat(float value, BytesBuilder out) {
    if (Float.isFinite(value)) {
      NumberPrinter.appendFloat(out, value);
    } else {
      appendDouble(value, out);
    }
  }

  /** As {@link BigDecimal#toString} spells it. */
  private static void appendDecimal(Decimal value, BytesBuilder out) {
    if (!value.isCompact() || value.unscaledLong() == Long.MIN_VALUE) {
      out.appendAscii(value.toBigDecimal().toString());
      return;
    }
    long magnitude = Math.abs(value.unscaledLong());
    int laterDigits = PowersOfTen.digitCount(magnitude) - 1;
    int places = value.scale() - laterDigits;
    if (places <= MAX_PLAIN_PLACES) {
      NumberPrinter.appendDecimal(out, value);
    } else {
      NumberPrinter.appendDecimal(out, value.set(value.unscaledLong(), laterDigits));
      NumberPrinter.appendLong(out.append('E'), -places);
    }
  }
}
