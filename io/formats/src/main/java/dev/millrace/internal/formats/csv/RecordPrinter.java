package dev.millrace.internal.formats.csv;

import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP_NTZ;

import com.univocity.parsers.csv.CsvWriter;
import com.univocity.parsers.csv.CsvWriterSettings;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.cast.ValuePrinter;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.time.DatePattern;
import dev.millrace.internal.time.DateTimePrinter;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Spells rows as CSV records, without line ends. One thread uses an instance. */
final class RecordPrinter {
  private final CsvOptions options;
  private final CsvWriter writer;
  private final List<Function<Value, String>> printers;
  private final Value field = new Value();

  RecordPrinter(StructType schema, CsvOptions options) {
    this.options = options;
    CsvWriterSettings settings = new CsvWriterSettings();
    settings.setFormat(options.format(options.dialect()));
    settings.getFormat().setLineSeparator("\n");
    settings.setIgnoreLeadingWhitespaces(options.trimLeading.orElse(true));
    settings.setIgnoreTrailingWhitespaces(options.trimTrailing.orElse(true));
    settings.setNullValue(options.nullValue);
    settings.setEmptyValue(options.emptyValue.orElse("\"\""));
    settings.setSkipEmptyLines(true);
    settings.setQuoteAllFields(options.quoteAll);
    settings.setQuoteEscapingEnabled(options.escapeQuotes);
    settings.setMaxColumns(CellSplitter.MAX_CELLS);
    settings.setMaxCharsPerColumn(-1);
    writer = new CsvWriter(settings);
    printers = schema.types().stream().map(this::printer).toList();
  }

  /** Null when there is nothing to write, as for one column that is NULL. */
  @Nullable String print(Row row) {
    @Nullable String[] cells = new String[printers.size()];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = row.get(i, field) == null ? null : printers.get(i).apply(field);
    }
    return writer.writeRowToString(cells);
  }

  String header(List<String> names) {
    return writer.writeRowToString(names.toArray(String[]::new));
  }

  private Function<Value, String> printer(DataType type) {
    if (type.carrier() == Carrier.ROW) {
      return container(type);
    }
    if (type instanceof DecimalType decimal) {
      return value -> value.getDecimal(decimal.scale(), new Decimal()).toBigDecimal().toString();
    }
    if (type == BINARY) {
      return value ->
          "["
              + HexFormat.ofDelimiter(" ").withUpperCase().formatHex(value.getBytes().toArray())
              + "]";
    }
    ValuePrinter printer = scalar(type);
    BytesBuilder out = new BytesBuilder();
    return value -> {
      printer.append(value, out.clear());
      return out.view().toString();
    };
  }

  private ValuePrinter scalar(DataType type) {
    Zone zone = type == TIMESTAMP ? options.times.zone() : Zone.UTC;
    String given = options.times.pattern(type);
    if (given != null) {
      DatePattern pattern = new DatePattern(given);
      return type == DATE
          ? (value, out) -> pattern.formatDate(out, value.getInt())
          : (value, out) -> pattern.format(out, value.getLong(), zone);
    }
    if (type == TIMESTAMP) {
      return (value, out) -> DateTimePrinter.appendIsoTimestamp(out, value.getLong(), zone);
    }
    return type == TIMESTAMP_NTZ
        ? (value, out) -> DateTimePrinter.appendIsoTimestampNtz(out, value.getLong())
        : ValuePrinter.of(type, zone);
  }

  private Function<Value, String> container(DataType type) {
    List<Function<Value, String>> members = type.memberTypes().stream().map(this::printer).toList();
    String brackets = type instanceof ArrayType ? "[]" : "{}";
    return value -> {
      Row row = value.getRow(new Row());
      StringBuilder text = new StringBuilder().append(brackets.charAt(0));
      for (int i = 0; i < row.size(); i++) {
        Value member = row.get(i, new Value());
        String spelled =
            member == null ? options.nullValue : members.get(i % members.size()).apply(member);
        if (i > 0) {
          text.append(type instanceof MapType && i % 2 == 1 ? " ->" : ",")
              .append(member == null && spelled.isEmpty() ? "" : " ");
        }
        text.append(spelled);
      }
      return text.append(brackets.charAt(1)).toString();
    };
  }
}
