package dev.millrace.internal.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkProvider;
import dev.millrace.internal.io.file.FileSink;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.StructType;

/** {@code format: csv} as a sink: {@code *.csv} files in a folder. */
public final class CsvSinkProvider implements SinkProvider {
  @Override
  public String format() {
    return "csv";
  }

  @Override
  public Sink create(ConnectorSettings settings) {
    Options options = settings.options();
    CsvOptions.forFiles(options, settings.zone());
    options.choice("encoding", "UTF-8", "UTF-8");
    return new FileSink(
        settings, ".csv", input -> lines(input, CsvOptions.forFiles(options, input.zone())));
  }

  private static FileSink.Lines lines(SinkInput input, CsvOptions options) {
    for (StructType.Field field : input.schema().fields()) {
      if (field.type().carrier() == Carrier.ROW) {
        throw new AnalysisException(
            "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
            "A CSV cell cannot hold the %s of the column `%s`. Make it a string, as with to_json."
                .formatted(field.type().sql(), field.name()));
      }
    }
    RecordPrinter printer = new RecordPrinter(input.schema(), options);
    String carriageReturn = options.lineSeparator.orElse("").equals("\r\n") ? "\r" : "";
    return new FileSink.Lines(
        options.header.orElse(false)
            ? printer.header(input.schema().names()) + carriageReturn + "\n"
            : "",
        (row, out) ->
            out.append(
                (requireNonNullElse(printer.print(row), "") + carriageReturn).getBytes(UTF_8)));
  }
}
