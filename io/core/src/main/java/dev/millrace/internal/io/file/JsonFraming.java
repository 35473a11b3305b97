package dev.millrace.internal.io.file;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.text.Ascii;

/** Cuts out each outermost object, and gives the punctuation between them as records of its own. */
final class JsonFraming implements Framing {
  /** Whether the byte may lie between the objects of a list. */
  static boolean isBetween(byte character) {
    return character == '[' || character == ']' || character == ',' || Ascii.isBlank(character);
  }

  @Override
  public int measure(Bytes ahead, boolean last) {
    int depth = 0;
    boolean inString = false;
    for (int i = 0; i < ahead.length(); i++) {
      byte character = ahead.byteAt(i);
      if (depth == 0 && (character == '\n' || character == '\r' || (character == '{' && i > 0))) {
        return i;
      }
      if (inString) {
        i += character == '\\' ? 1 : 0;
        inString = character != '"';
      } else if (character == '{') {
        depth++;
      } else if (depth > 0 && character == '}' && --depth == 0) {
        return i + 1;
      } else {
        inString = depth > 0 && character == '"';
      }
    }
    return UNKNOWN;
  }

  @Override
  public boolean isBinary() {
    return false;
  }
}
