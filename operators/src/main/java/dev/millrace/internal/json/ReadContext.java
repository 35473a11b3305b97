package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** What the readers of one schema share: the cursor, and the first mismatch in this record. */
final class ReadContext {
  final JsonScanner scanner;
  final JsonOptions options;
  final JsonRowReader.@Nullable OtherSpellings otherSpellings;
  private @Nullable ValueReader mismatched;

  ReadContext(JsonOptions options, JsonRowReader.@Nullable OtherSpellings otherSpellings) {
    this.otherSpellings = otherSpellings;
    this.options = options;
    scanner = new JsonScanner(options.syntax());
  }

  void reset(Bytes json) {
    scanner.reset(json);
    mismatched = null;
  }

  void reportMismatch(ValueReader reader) {
    if (mismatched == null) {
      mismatched = reader;
    }
  }

  /** The first reader that was given a value that does not fit its type. */
  @Nullable ValueReader mismatched() {
    return mismatched;
  }
}
