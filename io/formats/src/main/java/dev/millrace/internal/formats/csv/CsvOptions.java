package dev.millrace.internal.formats.csv;

import com.univocity.parsers.csv.CsvFormat;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import dev.millrace.internal.json.JsonOptions.TimeFormats;
import dev.millrace.internal.options.Options;
import java.text.DecimalFormatSymbols;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Spark's CSV options. An option that a file can settle for itself is empty unless it was given.
 */
final class CsvOptions {
  /** Spark's options for tuning, or for what Millrace always does or never needs. */
  private static final List<String> WITHOUT_EFFECT =
      List.of(
          "maxColumns",
          "maxCharsPerColumn",
          "samplingRatio",
          "inputBufferSize",
          "enableDateTimeParsingFallback",
          "columnPruning");

  final Optional<String> separator;
  final char quote;
  final Optional<Character> escape;
  final char escapeOfEscape;
  final char comment;
  final Optional<Boolean> header;
  final Optional<Boolean> enforceSchema;
  final Optional<Boolean> multiLine;
  final Optional<Boolean> trimLeading;
  final Optional<Boolean> trimTrailing;
  final Optional<String> emptyValue;
  final Optional<String> lineSeparator;
  final Optional<Character> decimalMark;
  final boolean inferSchema;
  final boolean preferDate;
  final boolean quoteAll;
  final boolean escapeQuotes;
  final String nullValue;
  final String nan;
  final String positiveInfinity;
  final String negativeInfinity;
  final String corruptColumn;
  final UnescapedQuoteHandling strayQuotes;
  final TimeFormats times;

  private CsvOptions(Options options, ZoneId zone) {
    WITHOUT_EFFECT.forEach(options::string);
    Optional<String> delimiter = options.string("delimiter");
    separator =
        options
            .string("sep")
            .or(() -> delimiter)
            .map(text -> text.replace("\\t", "\t").replace("\\\\", "\\"));
    if (separator.filter(String::isEmpty).isPresent()) {
      throw options.invalid(delimiter.isPresent() ? "delimiter" : "sep", "one or more characters");
    }
    quote = character(options, "quote").orElse('"');
    escape = character(options, "escape");
    escapeOfEscape = character(options, "charToEscapeQuoteEscaping").orElse(Dialect.NONE);
    comment = character(options, "comment").orElse(Dialect.NONE);
    header = flag(options, "header");
    enforceSchema = flag(options, "enforceSchema");
    multiLine = flag(options, "multiLine");
    trimLeading = flag(options, "ignoreLeadingWhiteSpace");
    trimTrailing = flag(options, "ignoreTrailingWhiteSpace");
    emptyValue = options.string("emptyValue");
    lineSeparator = options.string("lineSep");

    decimalMark = options.string("locale").map(tag -> decimalMark(options, tag));
    inferSchema = options.bool("inferSchema", false);
    preferDate = options.bool("preferDate", true);
    quoteAll = options.bool("quoteAll", false);
    escapeQuotes = options.bool("escapeQuotes", true);
    nullValue = options.string("nullValue").orElse("");
    nan = options.string("nanValue").orElse("NaN");
    positiveInfinity = options.string("positiveInf").orElse("Inf");
    negativeInfinity = options.string("negativeInf").orElse("-Inf");
    corruptColumn = options.string("columnNameOfCorruptRecord").orElse("_corrupt_record");
    strayQuotes =
        UnescapedQuoteHandling.valueOf(
            options.choice(
                "unescapedQuoteHandling",
                "STOP_AT_DELIMITER",
                Stream.of(UnescapedQuoteHandling.values()).map(Enum::name).toArray(String[]::new)));
    times = TimeFormats.of(options, zone);
  }

  static CsvOptions forFiles(Options options, ZoneId zone) {
    CsvOptions csv = new CsvOptions(options, zone);
    if (!csv.lineSeparator.orElse("\n").matches("\r?\n|\r")) {
      throw options.invalid("lineSep", "LF, CR LF or CR");
    }
    return csv;
  }

  /** The functions take every option, because users share one map between them. */
  static CsvOptions forFunction(Options options, ZoneId zone) {
    CsvOptions csv = new CsvOptions(options, zone);
    List.of("mode", "encoding", "charset").forEach(options::string);
    options.rejectUnknown();
    return csv;
  }

  /** What was given, and Spark's defaults for the rest. */
  Dialect dialect() {
    return new Dialect(separator.orElse(","), quote, escape.orElse('\\'));
  }

  CsvFormat format(Dialect dialect) {
    CsvFormat format = new CsvFormat();
    format.setDelimiter(dialect.separator());
    format.setQuote(dialect.quote());
    format.setQuoteEscape(dialect.escape());
    if (escapeOfEscape != Dialect.NONE) {
      format.setCharToEscapeQuoteEscaping(escapeOfEscape);
    }
    if (comment != Dialect.NONE) {
      format.setComment(comment);
    }
    return format;
  }

  private static char decimalMark(Options options, String tag) {
    Locale locale = Locale.forLanguageTag(tag.strip().replace('_', '-'));
    if (locale.getLanguage().isEmpty()) {
      throw options.invalid("locale", "a language tag such as `de-DE`");
    }
    return DecimalFormatSymbols.getInstance(locale).getDecimalSeparator();
  }

  private static Optional<Boolean> flag(Options options, String key) {
    return options.string(key).map(given -> options.bool(key, false));
  }

  private static Optional<Character> character(Options options, String key) {
    return options
        .string(key)
        .map(
            text -> {
              if (text.length() > 1) {
                throw options.error(
                    "OPTION_VALUE_EXCEEDS_ONE_CHARACTER",
                    key,
                    "The option `%s` of %s is `%s`, but must be one character."
                        .formatted(key, options.owner(), text));
              }
              return text.isEmpty() ? Dialect.NONE : text.charAt(0);
            });
  }
}
