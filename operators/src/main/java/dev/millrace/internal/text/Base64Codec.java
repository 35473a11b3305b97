package dev.millrace.internal.text;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import java.util.stream.IntStream;

/** Base64. The JDK's codec cannot work in place. Decoders say whether the text was valid. */
public final class Base64Codec {
  private static final String ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  private static final int[] VALUES = IntStream.range(0, 256).map(ALPHABET::indexOf).toArray();
  private static final int BYTES_PER_MIME_LINE = 57;

  private Base64Codec() {}

  public static void encode(Bytes binary, BytesBuilder out) {
    encode(binary, 0, binary.length(), out);
  }

  private static void encode(Bytes binary, int from, int to, BytesBuilder out) {
    for (int i = from; i < to; i += 3) {
      int count = Math.min(3, to - i);
      int group = 0;
      for (int k = 0; k < count; k++) {
        group |= (binary.byteAt(i + k) & 0xFF) << (16 - 8 * k);
      }
      for (int k = 0; k < 4; k++) {
        out.append(k <= count ? ALPHABET.charAt((group >> (18 - 6 * k)) & 0x3F) : '=');
      }
    }
  }

  /** Lines of 76 characters, with CRLF between them. */
  public static void encodeMime(Bytes binary, BytesBuilder out) {
    for (int from = 0; from < binary.length(); from += BYTES_PER_MIME_LINE) {
      if (from > 0) {
        out.appendAscii("\r\n");
      }
      encode(binary, from, Math.min(binary.length(), from + BYTES_PER_MIME_LINE), out);
    }
  }

  /** Like Jackson, takes white space between groups of four, and padding in any group. */
  public static boolean decodePadded(Bytes text, BytesBuilder out) {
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

  /** Like the JDK's MIME decoder, skips foreign characters, and takes whole padding or none. */
  public static boolean decodeMime(Bytes text, BytesBuilder out) {
    int digits = 0;
    int bits = 0;
    int at = 0;
    for (; at < text.length() && text.byteAt(at) != '='; at++) {
      int value = VALUES[text.byteAt(at) & 0xFF];
      if (value >= 0) {
        bits = bits << 6 | value;
        int place = digits++ % 4;
        if (place > 0) {
          out.append((byte) (bits >> (6 - 2 * place)));
        }
      }
    }
    if (at == text.length()) {
      return digits % 4 != 1;
    }
    boolean padded =
        digits % 4 == 3
            || (digits % 4 == 2 && at + 1 < text.length() && text.byteAt(at + 1) == '=');
    while (at < text.length() && VALUES[text.byteAt(at) & 0xFF] < 0) {
      at++;
    }
    return padded && at == text.length();
  }

  /** Whether the text holds only digits, white space and no more padding than it needs. */
  public static boolean isClean(Bytes text) {
    int digits = 0;
    int padding = 0;
    for (int at = 0; at < text.length(); at++) {
      int character = text.byteAt(at) & 0xFF;
      if (character == '=') {
        padding++;
      } else if (VALUES[character] >= 0) {
        digits++;
      } else if (!Character.isWhitespace(character)) {
        return false;
      }
    }
    return padding == 0 || padding == (-digits & 3);
  }
}
