package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import java.util.stream.Stream;

/** The spellings of NaN and the infinities that Spark reads, bare or in quotes. */
final class NonFinite {
  private static final Bytes[] SPELLINGS =
      Stream.of("NaN", "Infinity", "+Infinity", "-Infinity", "+INF", "-INF")
          .map(Bytes::utf8)
          .toArray(Bytes[]::new);

  private NonFinite() {}

  static boolean isSpelling(Bytes text) {
    for (Bytes spelling : SPELLINGS) {
      if (spelling.contentEquals(text)) {
        return true;
      }
    }
    return false;
  }

  static double value(Bytes spelling) {
    return switch (spelling.byteAt(0)) {
      case 'N' -> Double.NaN;
      case '-' -> Double.NEGATIVE_INFINITY;
      default -> Double.POSITIVE_INFINITY;
    };
  }
}
