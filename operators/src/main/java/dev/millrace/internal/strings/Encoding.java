package dev.millrace.internal.strings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;

/** One of the character sets that {@code encode} and {@code decode} take. */
public final class Encoding {
  private static final List<String> NAMES =
      List.of("ISO-8859-1", "US-ASCII", "UTF-16", "UTF-16BE", "UTF-16LE", "UTF-32", "UTF-8");

  private final Charset charset;
  private final BytesBuilder repaired = new BytesBuilder();

  public Encoding(String name) {
    if (!NAMES.contains(name.toUpperCase(Locale.ROOT))) {
      throw new MillraceException(
          "INVALID_PARAMETER_VALUE.CHARSET",
          "'%s' is not a supported character set. Use one of %s."
              .formatted(name, String.join(", ", NAMES)));
    }
    charset = Charset.forName(name);
  }

  public Bytes encode(Bytes text) {
    if (charset.equals(UTF_8)) {
      return Utf8.repair(text, repaired.clear());
    }
    try {
      ByteBuffer encoded = charset.newEncoder().encode(CharBuffer.wrap(text.toString()));
      return new Bytes().wrap(encoded.array(), encoded.arrayOffset(), encoded.limit());
    } catch (CharacterCodingException e) {
      throw malformed("The text has a character that is not in %s. Use a wider character set.");
    }
  }

  public Bytes decode(Bytes binary) {
    if (charset.equals(UTF_8) && Utf8.isValid(binary)) {
      return binary;
    }
    try {
      return Bytes.utf8(
          charset
              .newDecoder()
              .decode(ByteBuffer.wrap(binary.array(), binary.offset(), binary.length()))
              .toString());
    } catch (CharacterCodingException e) {
      throw malformed("The bytes are not valid %s. Name the character set that they are in.");
    }
  }

  private MillraceException malformed(String message) {
    return new MillraceException("MALFORMED_CHARACTER_CODING", message.formatted(charset));
  }
}
