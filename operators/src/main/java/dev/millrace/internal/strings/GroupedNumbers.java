package dev.millrace.internal.strings;

import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.FLOAT;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/**
 * The {@link DecimalFormat} of one call of {@code format_number}, whose first argument it prints.
 */
public final class GroupedNumbers {
  private static final String DEFAULT_PATTERN = "#,##0";
  private static final int MAX_PLACES = 1_000_000;

  private final DataType type;
  private final DecimalFormat format =
      new DecimalFormat(DEFAULT_PATTERN, DecimalFormatSymbols.getInstance(Locale.US));
  private final Decimal decimal = new Decimal();

  public GroupedNumbers(CallSite site) {
    type = site.argumentType(0);
  }

  public GroupedNumbers(String pattern, CallSite site) {
    this(site);
    try {
      format.applyPattern(pattern.isEmpty() ? DEFAULT_PATTERN : pattern);
    } catch (IllegalArgumentException e) {
      throw new MillraceException(
          "INVALID_PARAMETER_VALUE.PATTERN",
          "`format_number` cannot use its pattern: %s. Write one such as '#,##0.00'."
              .formatted(e.getMessage()),
          e);
    }
  }

  public GroupedNumbers withPlaces(int places) {
    if (places > MAX_PLACES) {
      throw new MillraceException(
          "VALUE_TOO_LARGE",
          "`format_number` cannot print %d decimal places. Ask for at most %d."
              .formatted(places, MAX_PLACES));
    }
    format.setMaximumFractionDigits(places);
    format.setMinimumFractionDigits(places);
    return this;
  }

  public Bytes print(Value number) {
    return Bytes.utf8(
        switch (type.carrier()) {
          case DECIMAL ->
              format.format(
                  number.getDecimal(((DecimalType) type).scale(), decimal).toBigDecimal());
          case FLOAT -> format.format(number.getFloat());
          case DOUBLE -> format.format(number.getDouble());
          default -> format.format(number.getLong());
        });
  }
}
