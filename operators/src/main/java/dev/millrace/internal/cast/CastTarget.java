package dev.millrace.internal.cast;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.Integrals;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * Scratch for a cast that can fail. It holds the result, and turns a failure into an error for
 * CAST, or into NULL, with nothing thrown or allocated, for try_cast.
 */
public final class CastTarget {
  static final String TRY_CAST = "try_cast";
  private static final int MAX_QUOTED_CHARS = 100;
  private static final String FIX = " Use try_cast to get NULL for such values.";

  final DataType source;
  final DataType type;
  final boolean orNull;
  final Value result = new Value();

  /** For steps on the way to the result. */
  final Decimal decimal = new Decimal();

  private final Decimal rounded = new Decimal();
  private final ZoneId zone;
  private final long max;

  public CastTarget(CallSite site) {
    source = site.argumentType(0);
    type = site.type();
    orNull = site.name().equals(TRY_CAST);
    zone = site.zone();
    max = Integrals.max(type);
  }

  /** Whether the type, which is carried as an int or a long, has room for this. */
  boolean holds(long value) {
    return value <= max && value >= ~max;
  }

  /** The value, or an overflow of the input that it came from. */
  @Nullable Value whole(long value, long input) {
    return holds(value) ? result.setLong(value) : overflow(result.setLong(input));
  }

  /** The value rounded to the type, which is a decimal. */
  @Nullable Value round(Decimal value) {
    DecimalType target = (DecimalType) type;
    if (Decimals.toType(value, target.precision(), target.scale(), rounded)) {
      return result.setDecimal(rounded);
    }
    if (orNull) {
      return null;
    }
    throw new MillraceException(
        "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
        "%s has too many digits for %s.%s".formatted(value.toBigDecimal(), type.sql(), FIX));
  }

  @Nullable Value overflow(Value input) {
    return fail("CAST_OVERFLOW", "is out of the range of", input);
  }

  @Nullable Value malformed(Value input) {
    return fail("CAST_INVALID_INPUT", "is not a valid", input);
  }

  @Nullable Value malformed(Bytes input) {
    return malformed(result.setBytes(input));
  }

  @Nullable Value fail(String errorClass, String problem, Value input) {
    if (orNull) {
      return null;
    }
    BytesBuilder printed = new BytesBuilder();
    ValuePrinter.of(source, Zone.of(zone)).append(input, printed);
    String text = printed.view().toString();
    String quoted =
        text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
    throw new MillraceException(
        errorClass,
        "The %s '%s' %s %s.%s".formatted(source.sql(), quoted, problem, type.sql(), FIX));
  }
}
