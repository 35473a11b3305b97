package dev.millrace.internal.io.spelling;

import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.text.NumberParser;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.TypeCoercion;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one file spells its values. It learns from a sample, and then gives each value in the form
 * that Spark reads. It never guesses between two readings.
 */
public final class FileSpelling {
  private final NumberSpelling numbers;
  private final DateSpelling dates = new DateSpelling();
  private final NumberParser booleans = new NumberParser();
  private final boolean stopsOnDoubt;

  /**
   * @param separator what lies between the file's values, which hints at its decimal mark
   * @param stopsOnDoubt whether a value with two readings is an error, or merely malformed
   */
  public FileSpelling(String separator, Optional<Character> decimalMark, boolean stopsOnDoubt) {
    this.numbers = new NumberSpelling(separator, decimalMark);
    this.stopsOnDoubt = stopsOnDoubt;
  }

  /** Reads the option that leaves values to Spark's rules alone. */
  public static boolean isWanted(Options options, boolean fallback) {
    return options.bool("millrace.otherSpellings", fallback);
  }

  /** A column's name without what typing it again may change: case, blanks and punctuation. */
  public static String bareName(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC)
        .toLowerCase(Locale.ROOT)
        .replaceAll("[\\s_.-]", "");
  }

  public void learn(DataType type, String text) {
    if (TypeCoercion.isNumeric(type)) {
      numbers.learn(text);
    } else if (TypeCoercion.isDatetime(type)) {
      dates.learn(text);
    }
  }

  /**
   * The standard spelling; the text itself if it is in none that is known; null if it is no value.
   */
  public @Nullable String standard(DataType type, String text) {
    try {
      if (TypeCoercion.isNumeric(type)) {
        return numbers.standard(text, TypeCoercion.isIntegral(type));
      }
      if (TypeCoercion.isDatetime(type)) {
        return dates.standard(text, type);
      }
    } catch (MillraceException doubt) {
      if (stopsOnDoubt) {
        throw doubt;
      }
      return null;
    }
    byte[] bytes = type == BOOLEAN ? text.getBytes(UTF_8) : null;
    return bytes != null && booleans.parseBoolean(bytes, 0, bytes.length)
        ? String.valueOf(booleans.booleanValue())
        : text;
  }
}
