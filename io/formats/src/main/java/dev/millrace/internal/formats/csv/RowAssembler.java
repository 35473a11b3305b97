package dev.millrace.internal.formats.csv;

import static dev.millrace.internal.types.AtomicType.STRING;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a row of a record's cells, keeping those that fit. One thread uses an instance. */
final class RowAssembler {
  private static final int LONGEST_SHOWN = 40;

  private final StructType schema;
  private final StructType columns;
  private final int corruptIndex;
  private final CellReader reader;
  private final RowWriter row = new RowWriter();
  private @Nullable String problem;

  RowAssembler(StructType schema, CsvOptions options, CellReader.Respelling respelling) {
    this.schema = schema;
    columns = dataColumns(schema, options);
    corruptIndex = schema.names().indexOf(options.corruptColumn);
    reader = new CellReader(options, respelling);
  }

  /** The columns that cells fill. It refuses a schema that CSV cannot hold. */
  static StructType dataColumns(StructType schema, CsvOptions options) {
    for (StructType.Field field : schema.fields()) {
      if (field.name().equals(options.corruptColumn) && field.type() != STRING) {
        throw new AnalysisException(
            "INVALID_CORRUPT_RECORD_TYPE",
            "The column `%s` receives the text of malformed records, but it is %s. Make it STRING."
                .formatted(field.name(), field.type().sql()));
      }
      if (field.type().carrier() == Carrier.ROW) {
        throw new AnalysisException(
            "UNSUPPORTED_DATATYPE",
            "A CSV cell cannot hold the %s of the column `%s`. Read it as STRING, and parse that."
                .formatted(field.type().sql(), field.name()));
      }
    }
    return new StructType(
        schema.fields().stream()
            .filter(field -> !field.name().equals(options.corruptColumn))
            .toList());
  }

  /** The row of one cell for each column, valid until the next call. */
  Row assemble(List<@Nullable String> cells, String record) {
    return assemble(
        cells,
        record,
        cells.size() == columns.size() ? null : wrongWidth(cells.size(), columns.size()));
  }

  /**
   * @param known what is already known to be wrong with the record
   */
  Row assemble(List<@Nullable String> cells, String record, @Nullable String known) {
    problem = known;
    row.start(schema.size());
    for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
      String cell = cells.get(i);
      int field = corruptIndex >= 0 && i >= corruptIndex ? i + 1 : i;
      if (cell != null && !reader.read(columns.type(i), cell, row, field) && problem == null) {
        problem =
            "the column `%s` holds `%s`, which is no %s"
                .formatted(columns.name(i), shorten(cell), columns.type(i).sql());
      }
    }
    if (problem != null && corruptIndex >= 0 && !record.isEmpty()) {
      row.setBytes(corruptIndex, Bytes.utf8(record));
    }
    return row.finish();
  }

  /** The first thing that was wrong with the last record. */
  @Nullable String problem() {
    return problem;
  }

  static String wrongWidth(int found, int expected) {
    return "it has %d cells instead of %d".formatted(found, expected);
  }

  static String shorten(String text) {
    return text.length() <= LONGEST_SHOWN ? text : text.substring(0, LONGEST_SHOWN) + "...";
  }
}
