package dev.millrace.internal.strings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.ArrayList;
import java.util.IllegalFormatConversionException;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A format of {@link java.util.Formatter}, split once into its fields. A plain {@code %s} or {@code
 * %d} of a string or an integer is printed in place, and the formatter does the rest.
 */
public final class Printf {
  private static final Pattern FIELD =
      Pattern.compile("%(?:(\\d{1,9})\\$)?([-#+ 0,(<]*)(\\d{0,6}(?:\\.\\d{1,6})?[tT]?[a-zA-Z%])|%");

  private record Field(Bytes textBefore, int argument, String specifier) {}

  private final String format;
  private final CallSite site;
  private final List<Field> fields = new ArrayList<>();
  private final Bytes tail;

  /** The values are the call's arguments after the first. */
  public Printf(String format, CallSite site) {
    this.format = format;
    this.site = site;
    Matcher field = FIELD.matcher(format);
    StringBuilder text = new StringBuilder();
    int copied = 0;
    int next = 0;
    int argument = -1;
    for (; field.find(); copied = field.end()) {
      text.append(format, copied, field.start());
      if (field.group(3) == null) {
        throw invalid("has a % that starts no field, or a width of over six digits");
      }
      String specifier = "%" + field.group(2).replace("<", "") + field.group(3);
      if (specifier.endsWith("%") || specifier.endsWith("n")) {
        text.append(apply(specifier, null));
        continue;
      }
      if (!field.group(2).contains("<")) {
        argument = field.group(1) == null ? next++ : explicitIndex(field.group(1));
      }
      if (argument < 0 || argument >= site.arguments().size() - 1) {
        throw invalid("has no argument for " + field.group());
      }
      fields.add(new Field(Bytes.utf8(text.toString()), argument, specifier));
      text.setLength(0);
    }
    tail = Bytes.utf8(text.append(format, copied, format.length()).toString());
  }

  public void print(@Nullable Value[] values, BytesBuilder out) {
    for (int i = 0; i < fields.size(); i++) {
      Field field = fields.get(i);
      Value value = values[field.argument()];
      DataType type = site.argumentType(field.argument() + 1);
      boolean plain = field.specifier().equals("%s");
      out.append(field.textBefore());
      if (value != null && plain && type == AtomicType.STRING) {
        out.append(value.getBytes());
      } else if (value != null
          && (plain || field.specifier().equals("%d"))
          && TypeCoercion.isIntegral(type)) {
        NumberPrinter.appendLong(out, value.getLong());
      } else {
        out.append(
            apply(field.specifier(), value == null ? null : boxed(value, type)).getBytes(UTF_8));
      }
    }
    out.append(tail);
  }

  /** As in Spark, dates, timestamps and intervals are their stored numbers. */
  private Object boxed(Value value, DataType type) {
    if (type == AtomicType.TINYINT) {
      return (byte) value.getInt();
    }
    if (type == AtomicType.SMALLINT) {
      return (short) value.getInt();
    }
    return switch (type.carrier()) {
      case BOOLEAN -> value.getBoolean();
      case INT -> value.getInt();
      case LONG -> value.getLong();
      case FLOAT -> value.getFloat();
      case DOUBLE -> value.getDouble();
      case DECIMAL -> value.getDecimal(((DecimalType) type).scale(), new Decimal()).toBigDecimal();
      case BYTES, ROW -> value.getBytes().toString();
    };
  }

  private String apply(String specifier, @Nullable Object value) {
    try {
      return String.format(Locale.US, specifier, value);
    } catch (IllegalFormatConversionException e) {
      throw invalid(
          "cannot print a value of type %s with %s"
              .formatted(e.getArgumentClass().getSimpleName(), specifier));
    } catch (IllegalFormatException e) {
      throw invalid("has the invalid field " + specifier);
    }
  }

  private int explicitIndex(String digits) {
    int position = Integer.parseInt(digits);
    if (position == 0) {
      throw new AnalysisException(
          "INVALID_PARAMETER_VALUE.ZERO_INDEX",
          "The format '%s' asks for argument 0. Count from %%1$.".formatted(format));
    }
    return position - 1;
  }

  private MillraceException invalid(String problem) {
    return new MillraceException(
        "INVALID_PARAMETER_VALUE.PATTERN",
        "The format '%s' %s. Use %%s for any value, %%d for integers, %%f for fractions and %%%% for a percent sign."
            .formatted(format, problem));
  }
}
