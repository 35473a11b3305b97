package dev.millrace.internal.formats.csv;

import dev.millrace.internal.formats.FormatCalls;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.file.FileProvider;
import dev.millrace.internal.io.file.InputFiles;
import dev.millrace.internal.io.spelling.FileSpelling;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.StructType;

/** {@code format: csv} as a source and as a table. */
public final class CsvProvider extends FileProvider {
  @Override
  public String format() {
    return "csv";
  }

  @Override
  protected Layout layout(ConnectorSettings settings, InputFiles files) {
    Options options = settings.options();
    CsvOptions csv = CsvOptions.forFiles(options, settings.zone());
    CsvRecords.Settings reading =
        new CsvRecords.Settings(
            csv,
            options.string("mode").map(given -> FormatCalls.mode(options, ParseMode.PERMISSIVE)),
            FileSpelling.isWanted(options, true));
    CsvInference inference = new CsvInference(reading);
    StructType schema = files.schema(inference, inference::schema);

    new RowAssembler(schema, csv, CellReader.Respelling.NONE); // Refuses a bad schema or pattern.
    return new Layout(schema, file -> new CsvRecords(file, schema, reading));
  }
}
