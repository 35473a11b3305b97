package dev.millrace.internal.strings;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.text.Utf8;

/** Levenshtein distances between code points, with buffers that are reused. */
public final class EditDistance {
  private static final long MAX_CELLS = 1_000_000_000;

  private int[] columns = new int[16];
  private int[] costs = new int[17];

  /** The distance, or -1 if it is above the limit. Only a band as wide as the limit is computed. */
  public int between(Bytes left, Bytes right, int limit) {
    int height = Utf8.count(left);
    int width = Utf8.count(right);
    if (Math.abs(height - width) > limit) {
      return -1;
    }
    int band = Math.min(limit, Math.max(height, width));
    if (height * Math.min(width, 2L * band + 1) > MAX_CELLS) {
      throw new MillraceException(
          "VALUE_TOO_LARGE",
          "Strings of %d and %d characters are too long for `levenshtein`. Shorten them, or pass a small threshold."
              .formatted(height, width));
    }
    load(right, width);
    for (int row = 1, at = 0; row <= height; row++, at = Utf8.next(left, at)) {
      int character = Utf8.decode(left, at);
      int first = Math.max(1, row - band);
      int diagonal = costs[first - 1];
      costs[first - 1] = first == 1 ? row : band + 1;
      for (int column = first; column <= Math.min(width, row + band); column++) {
        int above = costs[column];
        costs[column] =
            Math.min(
                diagonal + (character == columns[column - 1] ? 0 : 1),
                Math.min(above, costs[column - 1]) + 1);
        diagonal = above;
      }
    }
    return costs[width] > limit ? -1 : costs[width];
  }

  private void load(Bytes text, int width) {
    if (columns.length < width) {
      columns = new int[width];
      costs = new int[width + 1];
    }
    for (int i = 0, at = 0; i < width; i++, at = Utf8.next(text, at)) {
      columns[i] = Utf8.decode(text, at);
    }
    for (int i = 0; i <= width; i++) {
      costs[i] = i;
    }
  }
}
