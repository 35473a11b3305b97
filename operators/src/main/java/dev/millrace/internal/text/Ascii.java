package dev.millrace.internal.text;

/** Tests on the ASCII characters of UTF-8 text. Ranges run from {@code from} up to {@code to}. */
public final class Ascii {
  private static final int DELETE = 127;

  private Ascii() {}

  public static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  /** Whether this is a space or a control character, which casts ignore around a value. */
  public static boolean isBlank(byte character) {
    return (character >= 0 && character <= ' ') || character == DELETE;
  }

  /** The first position that is not blank, or {@code to}. */
  public static int trimStart(byte[] text, int from, int to) {
    int at = from;
    while (at < to && isBlank(text[at])) {
      at++;
    }
    return at;
  }

  /** The position after the last one that is not blank, or {@code from}. */
  public static int trimEnd(byte[] text, int from, int to) {
    int at = to;
    while (at > from && isBlank(text[at - 1])) {
      at--;
    }
    return at;
  }

  /** The position after a leading plus or minus sign, if there is one. */
  public static int skipSign(byte[] text, int from, int to) {
    return from < to && (text[from] == '-' || text[from] == '+') ? from + 1 : from;
  }

  public static boolean startsWithIgnoreCase(byte[] text, int from, int to, String word) {
    if (to - from < word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      if (toLower(text[from + i]) != toLower(word.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  public static boolean equalsIgnoreCase(byte[] text, int from, int to, String word) {
    return to - from == word.length() && startsWithIgnoreCase(text, from, to, word);
  }

  public static int toLower(int character) {
    return character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character;
  }
}
