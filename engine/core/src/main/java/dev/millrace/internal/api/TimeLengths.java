package dev.millrace.internal.api;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.options.Durations;
import java.time.Duration;

/** Reads the lengths of time that the API takes as text. */
public final class TimeLengths {
  private TimeLengths() {}

  /** Zero is allowed. The subject is named in the error, as in "watermark delay". */
  public static Duration parse(String subject, String text) {
    return Durations.parse(text)
        .orElseThrow(
            () ->
                new AnalysisException(
                    "CANNOT_PARSE_INTERVAL",
                    "The %s `%s` is no length of time. Write it like `10 seconds` or `1 hour 30 minutes`."
                        .formatted(subject, text)));
  }
}
