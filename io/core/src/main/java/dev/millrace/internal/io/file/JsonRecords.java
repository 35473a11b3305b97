package dev.millrace.internal.io.file;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.io.spelling.FileSpelling;
import dev.millrace.internal.json.JsonOptions;
import dev.millrace.internal.json.JsonRowReader;
import dev.millrace.internal.json.JsonScanner;
import dev.millrace.internal.json.JsonToken;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.types.TypeCoercion;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of one JSON file, whose keys and values may be spelled as people type them. */
final class JsonRecords implements LineParser {
  private static final Pattern STRING_OR_LAST_COMMA =
      Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\"?)|,(?=\\s*+[}\\]])");
  private static final int RECORDS_FOR_KEYS = 20;
  private static final int RECORDS_FOR_VALUES = 1000;

  /**
   * @param stopsOnDoubt whether a value with two readings is an error, or merely malformed
   */
  record Settings(JsonOptions json, boolean otherSpellings, boolean stopsOnDoubt) {}

  private final TextFile file;
  private final @Nullable Framing framing;
  private final Settings settings;
  private final StructType schema;
  private final JsonRowReader reader;
  private final JsonScanner scanner;
  private final Map<DataType, JsonRowReader> valueReaders = new HashMap<>();
  private @Nullable FileSpelling spelling;
  private boolean skipped;

  JsonRecords(TextFile file, @Nullable Framing framing, StructType declared, Settings settings)
      throws IOException {
    this.file = file;
    this.framing = framing;
    this.settings = settings;
    scanner = new JsonScanner(settings.json().syntax());
    schema = settings.otherSpellings() ? withKeysOfFile(declared) : declared;
    reader =
        new JsonRowReader(
            schema, settings.json(), settings.otherSpellings() ? this::readRespelled : null);
  }

  @Override
  public @Nullable Framing framing() {
    return framing;
  }

  @Override
  public @Nullable Row read(Bytes line, long number) {
    skipped = isNoRecord(line);
    if (skipped) {
      return null;
    }
    Row row = reader.read(line);
    return reader.malformed() && settings.otherSpellings() ? withoutLastCommas(line) : row;
  }

  @Override
  public @Nullable Row next() {
    return reader.next();
  }

  @Override
  public boolean malformed() {
    return !skipped && reader.malformed();
  }

  @Override
  public String problem() {
    return reader.problem();
  }

  @Override
  public boolean isWhole(Bytes line) {
    scanner.reset(line);
    scanner.skipValue();
    return scanner.error() == null;
  }

  /**
   * Reads a malformed record again, without any comma before a closing bracket if that mends it.
   */
  private @Nullable Row withoutLastCommas(Bytes line) {
    Bytes mended = Bytes.utf8(STRING_OR_LAST_COMMA.matcher(line.toString()).replaceAll("$1"));
    Row row = reader.read(mended);
    return reader.malformed() ? reader.read(line) : row;
  }

  /** A comment, a Markdown fence, or the punctuation of an array. */
  private boolean isNoRecord(Bytes line) {
    if (line.length() == 0 || line.byteAt(0) == '{') {
      return false;
    }
    String text = line.toString().strip();
    return (settings.otherSpellings() && (text.startsWith("//") || text.startsWith("```")))
        || (framing != null
            && text.chars()
                .allMatch(
                    character -> character < 0x80 && JsonFraming.isBetween((byte) character)));
  }

  /** The schema with each column that the first records spell another way named as they do. */
  private StructType withKeysOfFile(StructType declared) throws IOException {
    Set<String> keys = new HashSet<>();
    sample(
        RECORDS_FOR_KEYS,
        record -> {
          scanner.reset(record);
          if (scanner.nextValue() == JsonToken.OBJECT) {
            while (scanner.hasMember()) {
              scanner.nextName();
              keys.add(scanner.text().toString());
              scanner.skipValue();
            }
          }
        });
    List<String> names =
        declared.names().stream()
            .map(
                name -> {
                  // A key with an underscore in front, such as _id, is another key and no other
                  // spelling.
                  List<String> alike =
                      keys.stream()
                          .filter(
                              key ->
                                  !declared.names().contains(key)
                                      && key.startsWith("_") == name.startsWith("_")
                                      && FileSpelling.bareName(key)
                                          .equals(FileSpelling.bareName(name)))
                          .toList();
                  return keys.contains(name) || alike.size() != 1 ? name : alike.get(0);
                })
            .toList();
    return StructType.of(names, declared.types());
  }

  private boolean readRespelled(DataType type, String text, RowWriter row, int index) {
    String standard =
        settings.json().times().pattern(type) != null
            ? null
            : spelling().standard(type, text.strip());
    if (standard == null || !standard.matches("[\\w.:+/ -]+")) {
      return false;
    }
    JsonRowReader values =
        valueReaders.computeIfAbsent(
            type, key -> new JsonRowReader(new ArrayType(key), permissive()));
    Row value =
        values.read(
            Bytes.utf8((TypeCoercion.isDatetime(type) ? "[\"%s\"]" : "[%s]").formatted(standard)));
    if (value == null || values.malformed() || value.size() != 1) {
      return false;
    }
    row.copy(index, value, 0);
    return true;
  }

  /** Learnt only once a value needs it. */
  private FileSpelling spelling() {
    if (spelling == null) {
      FileSpelling learnt = new FileSpelling(",", Optional.empty(), settings.stopsOnDoubt());
      // With a pattern that nothing matches, the learner sees the standard dates too.
      JsonOptions.TimeFormats never = new JsonOptions.TimeFormats(Zone.UTC, "'?'", "'?'", "'?'");
      JsonRowReader learner =
          new JsonRowReader(
              schema,
              permissive(never),
              (type, text, row, index) -> {
                learnt.learn(type, text);
                return true;
              });
      try {
        sample(RECORDS_FOR_VALUES, learner::read);
      } catch (IOException failed) {
        throw new TransientFault(
            "FAILED_READ_FILE",
            "The file %s cannot be read: %s.".formatted(file.path(), failed),
            failed);
      }
      spelling = learnt;
    }
    return spelling;
  }

  private JsonOptions permissive() {
    return permissive(settings.json().times());
  }

  private JsonOptions permissive(JsonOptions.TimeFormats times) {
    JsonOptions json = settings.json();
    return new JsonOptions(
        true, json.syntax(), ParseMode.PERMISSIVE, json.corruptColumn(), times, true, false, false);
  }

  private void sample(int count, Consumer<Bytes> action) throws IOException {
    try (LineScanner records = file.records(framing)) {
      Bytes record = records.next();
      for (int seen = 0; record != null; record = ++seen < count ? records.next() : null) {
        action.accept(record);
      }
    } catch (MillraceException tooLong) {
      // The reading itself reports this, after the records before it.
    }
  }
}
