package dev.millrace.internal.json;

import dev.millrace.internal.options.Options;
import java.util.Map;

/** Which departures from RFC 8259 are accepted; each is one of Spark's {@code allow} options. */
public record JsonSyntax(
    boolean singleQuotes,
    boolean nonNumericNumbers,
    boolean comments,
    boolean unquotedFieldNames,
    boolean leadingZeros,
    boolean anyEscape,
    boolean controlCharacters) {
  /** Spark's defaults. */
  public static final JsonSyntax DEFAULT = of(new Options("JSON", Map.of()));

  /**
   * Spark's for the functions without a schema: single quotes and raw control characters, but no
   * NaN.
   */
  static final JsonSyntax SCHEMALESS =
      new JsonSyntax(true, false, false, false, false, false, true);

  static JsonSyntax of(Options options) {
    return new JsonSyntax(
        options.bool("allowSingleQuotes", true),
        options.bool("allowNonNumericNumbers", true),
        options.bool("allowComments", false),
        options.bool("allowUnquotedFieldNames", false),
        options.bool("allowNumericLeadingZeros", false),
        options.bool("allowBackslashEscapingAnyCharacter", false),
        options.bool("allowUnquotedControlChars", false));
  }
}
