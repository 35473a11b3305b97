package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.text.Ascii;
import java.util.stream.IntStream;

/** BINARY values, which JSON holds as padded Base64. The JDK's codec cannot work in place. */
final class JsonBinary {
  private static final String ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final int[] VALUES = IntStream.range(0, 256).map(ALPHABET::indexOf).toArray();

  private JsonBinary() {}

  static void encode(Bytes binary, BytesBuilder out) {
    for (int i = 0; i < binary.length(); i += 3) {
      int count = Math.min(3, binary.length() - i);
      int group = 0;
      for (int k = 0; k < count; k++) {
        group |= (binary.byteAt(i + k) & 0xFF) << (16 - 8 * k);
      }
      for (int k = 0; k < 4; k++) {
        out.append(k <= count ? ALPHABET.charAt((group >> (18 - 6 * k)) & 0x3F) : '=');
      }
    }
  }

  /** Like Jackson, takes white space between groups of four, and padding in any group. */
  static boolean decode(Bytes text, BytesBuilder out) {
    int i = Ascii.trimStart(text.array(), text.offset(), text.end());
    for (; i + 4 <= text.end(); i = Ascii.trimStart(text.array(), i + 4, text.end())) {
      byte[] bytes = text.array();
      int count = bytes[i + 3] != '=' ? 3 : bytes[i + 2] != '=' ? 2 : 1;
      int group = 0;
      for (int k = 0; k <= count; k++) {
        group |= VALUES[bytes[i + k] & 0xFF] << (18 - 6 * k);
      }
      if (group < 0) {
        return false;
      }
      for (int k = 0; k < count; k++) {
        out.append((byte) (group >> (16 - 8 * k)));
      }
    }
    return i == text.end();
  }
}
