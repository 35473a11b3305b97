package dev.millrace.errors;

/** Where in the user's input a mistake is. */
public sealed interface Place {
  /** A stretch of SQL or of a schema; {@code start} and {@code length} count chars of the text. */
  record InText(String text, int start, int length) implements Place {
    private static final int CONTEXT_CHARS = 60;

    /** The line, counted from 1. */
    public int line() {
      return 1 + (int) text.chars().limit(start).filter(c -> c == '\n').count();
    }

    /** The column, counted from 1. */
    public int column() {
      return start - text.lastIndexOf('\n', start - 1);
    }

    /** The position, the text around it and a row of carets. */
    public String excerpt() {
      int lineEnd = text.indexOf('\n', start) < 0 ? text.length() : text.indexOf('\n', start);
      int from = Math.max(start - column() + 1, start - CONTEXT_CHARS);
      int to = Math.min(lineEnd, start + CONTEXT_CHARS);
      return "Line %d, column %d:\n    %s\n    %s%s"
          .formatted(
              line(),
              column(),
              text.substring(from, to).replace('\t', ' '),
              " ".repeat(start - from),
              "^".repeat(Math.max(1, Math.min(length, to - start))));
    }
  }

  /** An option or setting, by its key as the user wrote it. */
  record InOption(String key) implements Place {}
}
