package dev.millrace.internal.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads quoted strings, with Spark's escapes. */
final class StringLiterals {
  private static final Pattern CODE =
      Pattern.compile("u(\\p{XDigit}{4})|U(00(?:0\\p{XDigit}|10)\\p{XDigit}{4})|([01][0-7]{2})");

  private StringLiterals() {}

  /** The value of one string token. */
  static String unquote(String token) {
    char quote = token.charAt(0);
    int end = token.length() - 1;
    if (quote == 'r' || quote == 'R') {
      return token.substring(2, end);
    }
    StringBuilder value = new StringBuilder(end);
    Matcher code = CODE.matcher(token);
    int i = 1;
    while (i < end) {
      char c = token.charAt(i++);
      if (c != '\\') {
        value.append(c);
        i += c == quote ? 1 : 0;
      } else if (code.region(i, end).lookingAt()) {
        value.appendCodePoint(
            code.group(3) != null
                ? Integer.parseInt(code.group(), 8)
                : Integer.parseInt(code.group().substring(1), 16));
        i = code.end();
      } else {
        value.append(escaped(token.charAt(i++)));
      }
    }
    return value.toString();
  }

  private static String escaped(char c) {
    return switch (c) {
      case '0' -> "\0";
      case 'b' -> "\b";
      case 'n' -> "\n";
      case 'r' -> "\r";
      case 't' -> "\t";
      case 'Z' -> "\032";
      // These keep their backslash, for LIKE to see.
      case '%', '_' -> "\\" + c;
      default -> String.valueOf(c);
    };
  }
}
