package dev.millrace.internal.pipelinefile;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.options.Spelling;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces {@code ${NAME}} and {@code ${NAME:-fallback}}; <code>$${</code> is a literal <code>${
 * </code>.
 */
final class Variables {
  private static final Pattern REFERENCE =
      Pattern.compile("\\$\\$\\{|\\$\\{([A-Za-z_]\\w*+)(?::-([^}]*+))?}");

  private final Map<String, String> values;

  Variables(Map<String, String> values) {
    this.values = values;
  }

  /** Values are put in once, as text: they are never read as YAML or searched for more names. */
  String expand(String written) {
    return REFERENCE
        .matcher(written)
        .replaceAll(reference -> Matcher.quoteReplacement(valueOf(written, reference)));
  }

  /** Where a char of the expanded text was written; within a value, that is its reference. */
  int writtenOffset(String written, int expandedOffset) {
    int growth = 0;
    for (MatchResult reference : REFERENCE.matcher(written).results().toList()) {
      int start = reference.start() + growth;
      int length = valueOf(written, reference).length();
      if (expandedOffset < start) {
        break;
      }
      if (expandedOffset < start + length) {
        return reference.start();
      }
      growth += length - reference.group().length();
    }
    return expandedOffset - growth;
  }

  private String valueOf(String written, MatchResult reference) {
    String name = reference.group(1);
    if (name == null) {
      return "${";
    }
    String value = values.get(name);
    String fallback = reference.group(2);
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      List<String> similar =
          values.keySet().stream()
              .filter(other -> Spelling.distance(name, other) <= Math.min(2, name.length() / 3))
              .toList();
      throw new AnalysisException(
              "UNDEFINED_VARIABLE",
              "The environment variable `%s` is not set. Set it, or give a fallback as in ${%s:-value}.%s"
                  .formatted(name, name, Spelling.suggestion(name, similar)))
          .at(new Place.InText(written, reference.start(), reference.group().length()));
    }
    return value;
  }
}
