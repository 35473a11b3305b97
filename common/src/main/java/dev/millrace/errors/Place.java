package dev.millrace.errors;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where in the user's input a mistake is. */
public sealed interface Place {
  /** A stretch of SQL or of a schema; {@code start} and {@code length} count chars of the text. */
  record InText(String text, int start, int length) implements Place {
    private static final int CONTEXT_CHARS = 60;

    /** A schema registry's login in a map of options, or a login in an address. */
    private static final Pattern LOGIN =
        Pattern.compile(
            "(?i)user\\.info['\"]\\W{0,80}?(?<quote>['\"])(?<value>(?:\\\\.|\\k<quote>{2}|(?!\\k<quote>).)*+)|://(?<inAddress>[^\\s'\"]{1,500})@");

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
              withoutLogins().substring(from, to).replace('\t', ' '),
              " ".repeat(start - from),
              "^".repeat(Math.max(1, Math.min(length, to - start))));
    }

    private String withoutLogins() {
      char[] masked = text.toCharArray();
      for (Matcher login = LOGIN.matcher(text); login.find(); ) {
        String group = login.start("value") >= 0 ? "value" : "inAddress";
        Arrays.fill(masked, login.start(group), login.end(group), '*');
      }
      return new String(masked);
    }
  }

  /** An option or setting, by its key as the user wrote it. */
  record InOption(String key) implements Place {}
}
