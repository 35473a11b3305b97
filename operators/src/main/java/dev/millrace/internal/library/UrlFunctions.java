package dev.millrace.internal.library;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.function.Prepared;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.strings.Regex;
import dev.millrace.internal.text.Utf8;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/** Parts and escapes of URLs. Errors do not quote the URL, which may hold a password. */
public final class UrlFunctions {
  private UrlFunctions() {}

  /** The key of a query's parameter. As in Spark, it is a regular expression. */
  public static final class QueryKey {
    private final Regex parameter;
    private final BytesBuilder value = new BytesBuilder();

    public QueryKey(String key) {
      parameter = new Regex("(&|^)" + key + "=([^&]*)");
    }

    @Nullable Bytes valueIn(@Nullable Bytes query) {
      if (query == null || !parameter.on(query).find()) {
        return null;
      }
      parameter.appendGroup(2, value.clear());
      return value.view();
    }
  }

  @SqlFunction(
      name = "parse_url",
      summary =
          "The HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO of a URL, or one parameter of its QUERY.",
      example = "parse_url('https://example.com/?a=1', 'QUERY', 'a')",
      result = "1")
  public static @Nullable Bytes parseUrl(Bytes url, Bytes part) {
    try {
      return extract(url, part);
    } catch (URISyntaxException e) {
      throw new MillraceException(
          "INVALID_URL",
          "A URL is invalid: %s at index %d. Use `try_parse_url` to get NULL."
              .formatted(e.getReason(), e.getIndex()));
    }
  }

  @SqlFunction(name = "parse_url")
  public static @Nullable Bytes parseUrl(Bytes url, Bytes part, @Prepared QueryKey key) {
    return isQuery(part) ? key.valueIn(parseUrl(url, part)) : null;
  }

  @SqlFunction(
      name = "try_parse_url",
      summary = "`parse_url`, with NULL for an invalid URL.",
      example = "try_parse_url('not a url', 'HOST') IS NULL",
      result = "true")
  public static @Nullable Bytes tryParseUrl(Bytes url, Bytes part) {
    try {
      return extract(url, part);
    } catch (URISyntaxException e) {
      return null;
    }
  }

  @SqlFunction(name = "try_parse_url")
  public static @Nullable Bytes tryParseUrl(Bytes url, Bytes part, @Prepared QueryKey key) {
    return isQuery(part) ? key.valueIn(tryParseUrl(url, part)) : null;
  }

  @SqlFunction(
      name = "url_encode",
      summary = "The string, escaped for a form or a query.",
      example = "url_encode('a b&c')",
      result = "a+b%26c")
  public static Bytes urlEncode(
      Bytes input, @Scratch BytesBuilder repaired, @Scratch BytesBuilder out) {
    Bytes text = Utf8.repair(input, repaired);
    for (int at = 0; at < text.length(); at++) {
      byte character = text.byteAt(at);
      if (character == ' ') {
        out.append('+');
      } else if (character >= 0
          && (Character.isLetterOrDigit(character) || "-_.*".indexOf(character) >= 0)) {
        out.append(character);
      } else {
        BinaryEncodings.appendHex(character, out.append('%'));
      }
    }
    return out.view();
  }

  @SqlFunction(
      name = "url_decode",
      summary = "The string, with the escapes of a form or a query undone.",
      example = "url_decode('a+b%26c')",
      result = "a b&c")
  public static Bytes urlDecode(
      Bytes text, @Scratch BytesBuilder repaired, @Scratch BytesBuilder out) {
    Bytes decoded = tryUrlDecode(text, repaired, out);
    if (decoded == null) {
      throw new MillraceException(
          "CANNOT_DECODE_URL",
          "The text has a % without two hexadecimal digits after it. Use `try_url_decode` to get NULL.");
    }
    return decoded;
  }

  @SqlFunction(
      name = "try_url_decode",
      summary = "`url_decode`, with NULL for a broken escape.",
      example = "try_url_decode('5%') IS NULL",
      result = "true")
  public static @Nullable Bytes tryUrlDecode(
      Bytes text, @Scratch BytesBuilder repaired, @Scratch BytesBuilder out) {
    for (int at = 0; at < text.length(); at++) {
      byte character = text.byteAt(at);
      if (character != '%') {
        out.append(character == '+' ? (byte) ' ' : character);
        continue;
      }
      int value = at + 2 < text.length() ? escaped(text.byteAt(at + 1), text.byteAt(at + 2)) : -1;
      if (value < 0) {
        return null;
      }
      out.append((byte) value);
      at += 2;
    }
    return Utf8.repair(out.view(), repaired);
  }

  /** Negative if invalid. Java reads the two characters as a number, so the first may be a sign. */
  private static int escaped(byte first, byte second) {
    int high =
        first == '+' || (first == '-' && second == '0') ? 0 : BinaryEncodings.digit(first, 16);
    return high << 4 | BinaryEncodings.digit(second, 16);
  }

  private static boolean isQuery(Bytes part) {
    return part.toString().equals("QUERY");
  }

  private static @Nullable Bytes extract(Bytes url, Bytes part) throws URISyntaxException {
    URI uri = new URI(url.toString());
    String text =
        switch (part.toString()) {
          case "HOST" -> uri.getHost();
          case "PATH" -> uri.getRawPath();
          case "QUERY" -> uri.getRawQuery();
          case "REF" -> uri.getRawFragment();
          case "PROTOCOL" -> uri.getScheme();
          case "FILE" ->
              uri.getRawQuery() == null
                  ? uri.getRawPath()
                  : uri.getRawPath() + "?" + uri.getRawQuery();
          case "AUTHORITY" -> uri.getRawAuthority();
          case "USERINFO" -> uri.getRawUserInfo();
          default -> null;
        };
    return text == null ? null : Bytes.utf8(text);
  }
}
