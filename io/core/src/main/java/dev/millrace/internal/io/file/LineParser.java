package dev.millrace.internal.io.file;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Row;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Turns the lines of one file into rows. Lines are UTF-8, with no line end or byte order mark. */
public interface LineParser {
  /** A format with its options. */
  interface Factory {
    /**
     * Called whenever a file is opened, perhaps to go on in its middle; a header can be read here.
     */
    LineParser open(TextFile file) throws IOException;

    /** What messages call the thing that a record's number counts. */
    default String unit() {
      return "line";
    }
  }

  /** The line's first row, valid until the next call; null if it has none. Lines count from 1. */
  @Nullable Row read(Bytes line, long number);

  /** The line's next row, or null. */
  @Nullable Row next();

  /** Whether the last line did not fit the format or the schema. */
  boolean malformed();

  /** What was wrong with the malformed line, as a clause. */
  String problem();

  /** How records are cut, if not at each line end. Each is then given as a line would be. */
  default @Nullable Framing framing() {
    return null;
  }

  /** Whether a last line that has no line end yet can be told to be a whole record. */
  boolean isWhole(Bytes line);
}
