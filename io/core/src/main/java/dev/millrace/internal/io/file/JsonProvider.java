package dev.millrace.internal.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.spelling.FileSpelling;
import dev.millrace.internal.json.JsonInference;
import dev.millrace.internal.json.JsonOptions;
import dev.millrace.internal.json.JsonRowReader;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.time.DateTimeParser;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code format: json} as a source and as a table: JSON lines, or objects over several lines. */
public final class JsonProvider extends FileProvider {
  private static final int HEAD_BYTES = 1 << 12;

  /** A first line that is only the opening of a value, or an array too long for the head. */
  private static final Pattern SPANS_LINES =
      Pattern.compile(
          "\\s*+(?:[\\[{][ \\t]*+[\\r\\n]|\\[\\s*+\\{[^\\r\\n]*[^\\]\\s][ \\t]*+(?:[\\r\\n]|\\z))");

  @Override
  public String format() {
    return "json";
  }

  @Override
  protected Layout layout(ConnectorSettings settings, InputFiles files) {
    Options options = settings.options();
    JsonOptions json = JsonOptions.forReading(options, settings.zone());
    Optional<Boolean> multiLine =
        options.string("multiLine").map(given -> options.bool("multiLine", false));
    JsonRecords.Settings reading =
        new JsonRecords.Settings(
            json,
            FileSpelling.isWanted(options, json.mode() == ParseMode.PERMISSIVE),
            options.string("mode").isEmpty());
    JsonInference inference =
        new JsonInference(options, settings.zone(), JsonProvider::isTimestamp);

    StructType schema =
        files.schema(
            file -> {
              try (LineScanner records = file.records(framing(file, multiLine))) {
                for (Bytes record = records.next(); record != null; record = records.next()) {
                  inference.add(record);
                }
              }
              return true;
            },
            inference::columns);
    new JsonRowReader(schema, json); // Refuses a schema that JSON cannot fill.
    return new Layout(
        schema, file -> new JsonRecords(file, framing(file, multiLine), schema, reading));
  }

  private static boolean isTimestamp(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return new DateTimeParser().parseTimestamp(bytes, 0, bytes.length, Zone.UTC);
  }

  private static @Nullable Framing framing(TextFile file, Optional<Boolean> multiLine)
      throws IOException {
    boolean spans =
        multiLine.isPresent()
            ? multiLine.get()
            : SPANS_LINES.matcher(file.head(HEAD_BYTES).toString()).lookingAt();
    return spans ? new JsonFraming() : null;
  }
}
