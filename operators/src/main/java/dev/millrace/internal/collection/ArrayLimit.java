package dev.millrace.internal.collection;

import dev.millrace.errors.MillraceException;
import java.util.Locale;

/** Bounds the arrays whose length is an argument, so that one number cannot exhaust the memory. */
public final class ArrayLimit {
  public static final int MAX_ELEMENTS = 10_000_000;

  private ArrayLimit() {}

  /** Returns the length; {@code kind} is the subclass of Spark's error. */
  public static int check(String function, String kind, long length) {
    if (length > MAX_ELEMENTS) {
      throw new MillraceException(
          "COLLECTION_SIZE_LIMIT_EXCEEDED." + kind,
          String.format(
              Locale.ROOT,
              "`%s` would make an array longer than the limit of %,d elements. Ask for fewer.",
              function,
              MAX_ELEMENTS));
    }
    return (int) length;
  }
}
