package dev.millrace.internal.io.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceProvider;
import dev.millrace.internal.json.JsonOptions;
import dev.millrace.internal.json.JsonRowReader;
import dev.millrace.internal.json.JsonScanner;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code format: json} as a source: JSON lines. */
public final class JsonSourceProvider implements SourceProvider {
  @Override
  public String format() {
    return "json";
  }

  @Override
  public Source create(ConnectorSettings settings) {
    Options options = settings.options();
    StructType schema = settings.requiredSchema();
    JsonOptions json = JsonOptions.forReading(options, settings.zone());
    if (options.bool("multiLine", false)) {
      throw options.invalid("multiLine", "false: write each record on a line of its own");
    }
    Supplier<JsonRowReader> readers = () -> new JsonRowReader(schema, json);
    requireNonNull(readers.get()); // Refuses a schema that JSON cannot fill.
    return new FileSource(
        format(),
        settings,
        schema,
        file -> new JsonLines(readers.get(), new JsonScanner(json.syntax())));
  }

  private record JsonLines(JsonRowReader reader, JsonScanner scanner) implements LineParser {
    @Override
    public @Nullable Row read(Bytes line, long number) {
      return reader.read(line);
    }

    @Override
    public @Nullable Row next() {
      return reader.next();
    }

    @Override
    public boolean malformed() {
      return reader.malformed();
    }

    @Override
    public boolean isWhole(Bytes line) {
      scanner.reset(line);
      scanner.skipValue();
      return scanner.error() == null;
    }
  }
}
