package dev.millrace.internal.strings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.text.Utf8;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;

/** A LIKE pattern. Matching takes at most the text's length times the pattern's, and no stack. */
public final class LikePattern {
  private static final int ANY_RUN = 256;
  private static final int ANY_CHARACTER = 257;

  /** Signed bytes that stand for themselves, and the two wildcards. */
  private final int[] steps;

  /** The escape character is the call's third argument. */
  public LikePattern(String pattern, CallSite site) {
    int escape = ((String) requireNonNull(site.constant(2))).charAt(0);
    IntStream.Builder built = IntStream.builder();
    PrimitiveIterator.OfInt characters = pattern.codePoints().iterator();
    while (characters.hasNext()) {
      int character = characters.nextInt();
      if (character == escape) {
        if (!characters.hasNext()) {
          throw invalid("ESC_AT_THE_END", pattern, "ends with");
        }
        character = characters.nextInt();
        if (character != '%' && character != '_' && character != escape) {
          throw invalid("ESC_IN_THE_MIDDLE", pattern, "has neither % nor _ after");
        }
      } else if (character == '%' || character == '_') {
        built.add(character == '%' ? ANY_RUN : ANY_CHARACTER);
        continue;
      }
      for (byte unit : Character.toString(character).getBytes(UTF_8)) {
        built.add(unit);
      }
    }
    steps = built.build().toArray();
  }

  public boolean matches(Bytes text) {
    int step = 0;
    int at = 0;
    // Only the latest % is ever retried: whatever an earlier one could take, it can take too.
    int retryStep = -1;
    int retryAt = 0;
    while (at < text.length()) {
      int wanted = step < steps.length ? steps[step] : Integer.MAX_VALUE;
      if (wanted == text.byteAt(at)) {
        step++;
        at++;
      } else if (wanted == ANY_CHARACTER) {
        step++;
        at = Utf8.afterDecoded(text, at);
      } else if (wanted == ANY_RUN) {
        if (++step == steps.length) {
          return true;
        }
        retryStep = step;
        retryAt = at;
      } else if (retryStep >= 0) {
        step = retryStep;
        retryAt = Utf8.afterDecoded(text, retryAt);
        at = retryAt;
      } else {
        return false;
      }
    }
    while (step < steps.length && steps[step] == ANY_RUN) {
      step++;
    }
    return step == steps.length;
  }

  private static AnalysisException invalid(String kind, String pattern, String problem) {
    return new AnalysisException(
        "INVALID_FORMAT." + kind,
        "The LIKE pattern '%s' %s its escape character. Double that character to match it."
            .formatted(pattern, problem));
  }
}
