package dev.millrace.internal.options;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a misspelt one was meant to be. */
public final class Spelling {
  private static final int MAX_COMPARED_CHARS = 200;

  private Spelling() {}

  public static Optional<String> nearest(String typed, Collection<String> names) {
    return names.stream().min(Comparator.comparingInt(name -> distance(typed, name)));
  }

  /** A sentence to append to an error, with its leading space; empty when there are no names. */
  public static String suggestion(String typed, Collection<String> names) {
    return nearest(typed, names).map(" The nearest name is `%s`."::formatted).orElse("");
  }

  /** Edits between two names, whatever their case; swapping neighbours counts as one. */
  public static int distance(String first, String second) {
    char[] a = folded(first);
    char[] b = folded(second);
    int[][] edits = new int[a.length + 1][b.length + 1];
    for (int i = 0; i <= a.length; i++) {
      for (int j = 0; j <= b.length; j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
        edits[i][j] = Math.min(replace, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
        if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length][b.length];
  }

  private static char[] folded(String name) {
    String start = name.substring(0, Math.min(name.length(), MAX_COMPARED_CHARS));
    return start.toLowerCase(Locale.ROOT).toCharArray();
  }
}
