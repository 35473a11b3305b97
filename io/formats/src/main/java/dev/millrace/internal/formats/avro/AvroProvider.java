package dev.millrace.internal.formats.avro;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.formats.FormatCalls;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.file.FileProvider;
import dev.millrace.internal.io.file.InputFiles;
import dev.millrace.internal.io.file.LineParser;
import dev.millrace.internal.io.file.TextFile;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.Schema;

/** {@code format: avro}: container files, as a source and as a table. */
public final class AvroProvider extends FileProvider {
  @Override
  public String format() {
    return "avro";
  }

  @Override
  protected Layout layout(ConnectorSettings settings, InputFiles files) {
    Options options = settings.options();
    SqlTypes types = new SqlTypes(options);
    ParseMode mode = FormatCalls.mode(options, ParseMode.FAILFAST);
    Schema reader =
        options
            .string("avroSchema")
            .map(text -> AvroSchemas.parse(options.owner(), text))
            .orElse(null);
    List<Schema> found = new ArrayList<>();
    StructType columns =
        reader != null && settings.schema() == null
            ? columns(types, reader)
            : files.schema(
                file -> {
                  ContainerHeader header = ContainerHeader.of(file);
                  if (header != null) {
                    found.add(header.schema());
                  }
                  return found.isEmpty();
                },
                () -> found.isEmpty() ? StructType.EMPTY : columns(types, found.get(0)));
    return new Layout(
        columns,
        new LineParser.Factory() {
          @Override
          public LineParser open(TextFile file) throws IOException {
            return new ContainerBlocks(file, reader, columns, mode);
          }

          @Override
          public String unit() {
            return "block";
          }
        });
  }

  private static StructType columns(SqlTypes types, Schema schema) {
    if (types.of(schema) instanceof StructType struct) {
      return struct;
    }
    throw new AnalysisException(
        "INVALID_AVRO_SCHEMA",
        "Avro files must hold records, not values of the type %s.".formatted(schema));
  }
}
