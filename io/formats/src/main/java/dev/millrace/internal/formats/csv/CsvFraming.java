package dev.millrace.internal.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.file.Framing;
import dev.millrace.internal.text.Ascii;
import java.util.Arrays;

/**
 * Ends a record at the first line end outside quotes. A quote that is never properly closed costs
 * only its own line, not the rest of the file.
 */
final class CsvFraming implements Framing {
  /** How far a record may run past its first line. */
  private static final int MAX_CONTINUATION_BYTES = 1 << 20;

  private final byte[] separator;
  private final int quote;
  private final int escape;
  private final int comment;

  CsvFraming(CsvOptions options, Dialect dialect) {
    separator = dialect.separator().getBytes(UTF_8);
    quote = options.multiLine.orElse(true) ? ascii(dialect.quote()) : Integer.MAX_VALUE;
    escape = ascii(dialect.escape());
    comment = ascii(options.comment);
  }

  /** A number that no byte equals, for a character that is switched off. */
  private static int ascii(char character) {
    return character == Dialect.NONE ? Integer.MAX_VALUE : character;
  }

  @Override
  public int measure(Bytes ahead, boolean last) {
    int firstLine = UNKNOWN;
    boolean quoted = false;
    boolean cellStart = true;
    for (int i = 0; i < ahead.length(); i++) {
      int character = ahead.byteAt(i);
      if (character == '\n' || character == '\r') {
        if (!quoted) {
          return i;
        }
        firstLine = firstLine < 0 ? i : firstLine;
      } else if (quoted) {
        int next = i + 1 < ahead.length() ? ahead.byteAt(i + 1) : '\n';
        if (character == escape && (next == quote || next == escape)) {
          i++;
        } else if (character == quote) {
          quoted = false;
          if (firstLine >= 0 && !Ascii.isBlank((byte) next) && next != separator[0]) {
            return firstLine;
          }
        }
      } else if (isSeparatorAt(ahead, i)) {
        cellStart = true;
        i += separator.length - 1;
      } else if (character != ' ') {
        quoted = cellStart && character == quote && ahead.byteAt(0) != comment;
        cellStart = false;
      }
    }
    return quoted && firstLine >= 0 && (last || ahead.length() - firstLine > MAX_CONTINUATION_BYTES)
        ? firstLine
        : UNKNOWN;
  }

  @Override
  public boolean isBinary() {
    return false;
  }

  private boolean isSeparatorAt(Bytes text, int at) {
    int from = text.offset() + at;
    return text.byteAt(at) == separator[0]
        && at + separator.length <= text.length()
        && Arrays.equals(
            text.array(), from, from + separator.length, separator, 0, separator.length);
  }
}
