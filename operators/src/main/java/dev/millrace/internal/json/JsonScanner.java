package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.text.DigitWords;
import dev.millrace.internal.text.NumberParser;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over JSON in UTF-8 that allocates nothing and never recurses. {@link #nextValue} reads a
 * scalar or opens a container, which the caller then walks with {@link #hasMember} and {@link
 * #nextName}, or with {@link #hasElement}, or leaves with {@link #skipTo}.
 *
 * <p>A syntax error throws nothing: it moves the cursor to the end, so that every loop ends, and is
 * kept for {@link #error}.
 */
public final class JsonScanner {
  /** The most containers that may be open at once. */
  public static final int MAX_DEPTH = 1000;

  /** The most characters in a number. */
  public static final int MAX_NUMBER_LENGTH = 1000;

  private static final int END = -1;
  private static final int MAX_LONG_DIGITS = 19;
  private static final String TOO_DEEP = "it is nested deeper than the limit of " + MAX_DEPTH;
  private static final String TOO_LONG =
      "a number is longer than the limit of " + MAX_NUMBER_LENGTH + " characters";
  private static final byte[] TRUE = "true".getBytes(StandardCharsets.UTF_8);
  private static final byte[] FALSE = "false".getBytes(StandardCharsets.UTF_8);
  private static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);

  private final JsonSyntax syntax;
  private final boolean[] isObject = new boolean[MAX_DEPTH + 1];
  private final NumberParser numbers = new NumberParser();
  private final Bytes view = new Bytes();
  private final BytesBuilder decoded = new BytesBuilder();
  private byte[] bytes = {};
  private int start;
  private int at;
  private int end;
  private int depth;
  private boolean justOpened;
  private int valueStart;
  private int textStart;
  private int textEnd;
  private boolean textIsPlain;
  private long integer;
  private boolean integerFits;
  private @Nullable String error;
  private int errorAt;

  public JsonScanner(JsonSyntax syntax) {
    this.syntax = syntax;
  }

  public void reset(Bytes json) {
    bytes = json.array();
    start = json.offset();
    at = start;
    end = json.end();
    depth = 0;
    justOpened = false;
    error = null;
  }

  /** What is wrong with the text read so far, or null. */
  public @Nullable String error() {
    return error;
  }

  /** How many bytes came before the error. */
  public int errorOffset() {
    return errorAt - start;
  }

  /** How many bytes came before the value that {@link #nextValue} last began. */
  int valueOffset() {
    return valueStart - start;
  }

  /** Whether only white space is left. */
  public boolean atEnd() {
    return peek() == END;
  }

  /** The number of open containers. */
  public int depth() {
    return depth;
  }

  /** Whether the innermost open container is an object. */
  public boolean inObject() {
    return isObject[depth];
  }

  public JsonToken nextValue() {
    int first = peek();
    valueStart = at;
    if (first == '"') {
      return string('"');
    }
    if (isDigit(first) || first == '-') {
      return number();
    }
    return switch (first) {
      case '{' -> open(JsonToken.OBJECT);
      case '[' -> open(JsonToken.ARRAY);
      case 't' -> literal(TRUE, JsonToken.TRUE);
      case 'f' -> literal(FALSE, JsonToken.FALSE);
      case 'n' -> literal(NULL, JsonToken.NULL);
      default -> first == '\'' && syntax.singleQuotes() ? string('\'') : nonFinite();
    };
  }

  /** Moves to the object's next member, or closes the object. */
  public boolean hasMember() {
    return hasItem('}');
  }

  /** Moves to the array's next element, or closes the array. */
  public boolean hasElement() {
    return hasItem(']');
  }

  /** Reads a member's name, for {@link #text}, and its colon. */
  public void nextName() {
    int first = peek();
    if (first == '"' || (first == '\'' && syntax.singleQuotes())) {
      string(first);
    } else {
      unquotedName();
    }
    if (peek() == ':') {
      at++;
    } else {
      fail("a colon is missing after a name");
    }
  }

  /** Reads the member's name and colon if they are spelt exactly as expected. */
  boolean nextNameIs(MemberName expected) {
    peek();
    if (!expected.isAt(bytes, at, end)) {
      return false;
    }
    at += expected.spelledLength();
    return true;
  }

  // For PlainMembers, which reads ahead by itself and then says how far it came.

  byte[] array() {
    return bytes;
  }

  int position() {
    return at;
  }

  int end() {
    return end;
  }

  boolean justOpened() {
    return justOpened;
  }

  void continueAfterValue(int valueEnd) {
    at = valueEnd;
    justOpened = false;
  }

  /** Passes over a whole value, checking its syntax. */
  public void skipValue() {
    if (nextValue().isContainer()) {
      skipTo(depth - 1);
    }
  }

  /** Passes over what is left of every container deeper than {@code outerDepth}. */
  public void skipTo(int outerDepth) {
    while (depth > outerDepth && error == null) {
      if (!isObject[depth]) {
        if (hasElement()) {
          nextValue();
        }
      } else if (hasMember()) {
        nextName();
        nextValue();
      }
    }
  }

  /** The last string or name, decoded to valid UTF-8, or the last number as it was written. */
  public Bytes text() {
    view.wrap(bytes, textStart, textEnd - textStart);
    if (textIsPlain) {
      return view;
    }
    JsonStrings.decode(view, decoded.clear());
    return decoded.view();
  }

  /** The whole of the value that {@link #nextValue} began, as written; this reads to its end. */
  public Bytes verbatim(JsonToken token) {
    int from = valueStart;
    if (token.isContainer()) {
      skipTo(depth - 1);
    }
    return view.wrap(bytes, from, at - from);
  }

  /** Whether the last INTEGER is in the range of a long. */
  public boolean fitsLong() {
    return integerFits;
  }

  public long longValue() {
    return integer;
  }

  /** The last number, or the last string if that spells NaN or an infinity. */
  public double doubleValue(JsonToken token) {
    if (token == JsonToken.INTEGER && integerFits) {
      return (double) integer;
    }
    if (!token.isNumber()) {
      return NonFinite.value(text());
    }
    numbers.parseDouble(bytes, textStart, textEnd);
    return numbers.doubleValue();
  }

  private boolean hasItem(char close) {
    int next = peek();
    if (justOpened) {
      justOpened = false;
      if (next != close) {
        return true;
      }
    } else if (next == ',') {
      at++;
      return true;
    }
    if (next == close) {
      at++;
      depth--;
    } else {
      fail("a comma or a closing bracket is missing");
    }
    return false;
  }

  /** The next byte that is not white space, without reading it. */
  private int peek() {
    if (at < end) {
      int next = bytes[at];
      if (next > ' ' && next != '/') {
        return next;
      }
    }
    return peekPastSpace();
  }

  private int peekPastSpace() {
    while (at < end) {
      int next = bytes[at] & 0xFF;
      if (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
        at++;
      } else if (next == '/' && syntax.comments()) {
        skipComment();
      } else {
        return next;
      }
    }
    return END;
  }

  private void skipComment() {
    int kind = byteAt(at + 1);
    int i = at + 2;
    if (kind == '/') {
      while (i < end && bytes[i] != '\n' && bytes[i] != '\r') {
        i++;
      }
      at = i;
      return;
    }
    while (i < end && !(bytes[i] == '*' && byteAt(i + 1) == '/')) {
      i++;
    }
    if (kind == '*' && i < end) {
      at = i + 2;
    } else {
      fail("a comment is malformed");
    }
  }

  private JsonToken open(JsonToken container) {
    if (depth == MAX_DEPTH) {
      return fail(TOO_DEEP);
    }
    at++;
    isObject[++depth] = container == JsonToken.OBJECT;
    justOpened = true;
    return container;
  }

  private JsonToken literal(byte[] word, JsonToken token) {
    int wordEnd = at + word.length;
    if (wordEnd > end
        || LittleEndian.getInt(bytes, wordEnd - Integer.BYTES)
            != LittleEndian.getInt(word, word.length - Integer.BYTES)) {
      return fail("a value is expected");
    }
    at = wordEnd;
    return token;
  }

  private JsonToken string(int quote) {
    int from = at + 1;
    int stop = quote == '"' ? JsonStrings.endOfPlainRun(bytes, from, end) : from;
    if (byteAt(stop) != quote) {
      return restOfString(quote, stop);
    }
    setText(from, stop, true);
    at = stop + 1;
    return JsonToken.STRING;
  }

  private JsonToken restOfString(int quote, int from) {
    int i = from;
    while (i < end) {
      int next = bytes[i];
      if (next == quote) {
        setText(at + 1, i, false);
        at = i + 1;
        return JsonToken.STRING;
      }
      if (next == '\\' && !isEscape(i + 1)) {
        at = i;
        return fail("a string has an unknown escape");
      }
      if (next >= 0 && next < ' ' && !syntax.controlCharacters()) {
        at = i;
        return fail("a string has an unescaped control character");
      }
      i += next == '\\' ? 2 : 1;
      if (quote == '"' && next >= 0 && i < end) {
        i = JsonStrings.endOfPlainRun(bytes, i, end);
      }
    }
    at = end;
    return fail("a string is not closed");
  }

  private boolean isEscape(int index) {
    return switch (byteAt(index)) {
      case '"', '\\', '/', 'b', 'f', 'n', 'r', 't' -> true;
      case 'u' -> index + 4 < end && JsonStrings.hexUnit(bytes, index + 1) >= 0;
      case '\'' -> syntax.singleQuotes() || syntax.anyEscape();
      default -> syntax.anyEscape();
    };
  }

  private void unquotedName() {
    int i = at;
    while (i < end && isNamePart(bytes[i])) {
      i++;
    }
    if (i == at || !syntax.unquotedFieldNames()) {
      fail("a name in quotes is expected");
    } else {
      setText(at, i, false);
      at = i;
    }
  }

  private static boolean isNamePart(byte next) {
    return next < 0 || Character.isLetterOrDigit(next) || "_$@#*+-".indexOf(next) >= 0;
  }

  private JsonToken number() {
    byte[] array = bytes;
    boolean negative = array[at] == '-';
    int digitsAt = negative ? at + 1 : at;
    int i = DigitWords.endOfDigits(array, digitsAt, end);
    if (i == digitsAt) {
      return nonFinite();
    }
    while (array[digitsAt] == '0' && digitsAt + 1 < i) {
      if (!syntax.leadingZeros()) {
        return fail("a number has a leading zero");
      }
      digitsAt++;
    }
    int next = byteAt(i);
    if (next == '.' || (next | 0x20) == 'e') {
      return fraction(i);
    }
    long magnitude = DigitWords.parse(0, array, digitsAt, i);
    integer = negative ? -magnitude : magnitude;
    // Nineteen digits cannot wrap 64 bits, so there the sign shows an overflow.
    integerFits =
        i - digitsAt < MAX_LONG_DIGITS
            || (i - digitsAt == MAX_LONG_DIGITS && (integer < 0) == negative);
    return endNumber(i, JsonToken.INTEGER);
  }

  private JsonToken fraction(int from) {
    int i = bytes[from] == '.' ? endOfDigits(from + 1) : from;
    if (i != END && (byteAt(i) | 0x20) == 'e') {
      int sign = byteAt(i + 1);
      i = endOfDigits(sign == '-' || sign == '+' ? i + 2 : i + 1);
    }
    return i == END ? fail("a number is incomplete") : endNumber(i, JsonToken.FRACTION);
  }

  /** END unless there is at least one digit. */
  private int endOfDigits(int from) {
    int i = DigitWords.endOfDigits(bytes, from, end);
    return i == from ? END : i;
  }

  private JsonToken endNumber(int numberEnd, JsonToken token) {
    if (numberEnd - at > MAX_NUMBER_LENGTH) {
      return fail(TOO_LONG);
    }
    setText(at, numberEnd, true);
    at = numberEnd;
    return token;
  }

  private JsonToken nonFinite() {
    int i = at;
    while (i < end && isNamePart(bytes[i])) {
      i++;
    }
    if (!syntax.nonNumericNumbers() || !NonFinite.isSpelling(view.wrap(bytes, at, i - at))) {
      return fail("a value is expected");
    }
    return endNumber(i, JsonToken.NON_FINITE);
  }

  private void setText(int from, int to, boolean plain) {
    textStart = from;
    textEnd = to;
    textIsPlain = plain;
  }

  private int byteAt(int index) {
    return index < end ? bytes[index] & 0xFF : END;
  }

  private static boolean isDigit(int next) {
    return next >= '0' && next <= '9';
  }

  private JsonToken fail(String reason) {
    if (error == null) {
      error = at < end ? reason : "the text ends too early";
      errorAt = at;
    }
    at = end;
    setText(end, end, true);
    return JsonToken.ERROR;
  }
}
