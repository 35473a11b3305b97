package dev.millrace.internal.shell;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Optional;

/** Cuts text into statements at each semicolon that is outside quotes and comments. */
public final class Statements {
  private static final int MAX_CHARS = 4_000_000;

  private final BufferedReader input;
  private final StringBuilder text = new StringBuilder();

  public Statements(Reader input) {
    this.input = new BufferedReader(input);
  }

  /** The next statement, from its first word on. Reads no further than its semicolon. */
  public Optional<String> next() throws IOException {
    text.setLength(0);
    for (int c = take(); c >= 0; c = take()) {
      int start = text.length() - 1;
      if (c == ';') {
        text.setLength(start);
        if (start > 0) {
          break;
        }
      } else if (c == '\'' || c == '"' || c == '`') {
        takeQuoted(c, c != '`' && !isRawPrefix(start - 1));
      } else if ((takeComment(c) || Character.isWhitespace(c) || c == '\uFEFF') && start == 0) {
        text.setLength(0);
      }
    }
    return text.isEmpty() ? Optional.empty() : Optional.of(text.toString().stripTrailing());
  }

  private boolean isRawPrefix(int at) {
    return at >= 0
        && Character.toLowerCase(text.charAt(at)) == 'r'
        && (at == 0 || !Character.isUnicodeIdentifierPart(text.charAt(at - 1)));
  }

  private void takeQuoted(int quote, boolean escapes) throws IOException {
    for (int c = take(); c >= 0 && c != quote; c = take()) {
      if (c == '\\' && escapes) {
        take();
      }
    }
  }

  /** False also for a comment that is never closed, which is left for the parser to report. */
  private boolean takeComment(int first) throws IOException {
    if (first == '-' && takeIf('-')) {
      int c = take();
      while (c >= 0 && c != '\n' && c != '\r') {
        c = take();
      }
      return true;
    }
    if (first != '/' || !takeIf('*')) {
      return false;
    }
    for (int depth = 1; depth > 0; ) {
      int c = take();
      if (c < 0) {
        return false;
      }
      if (c == '/' && takeIf('*')) {
        depth++;
      } else if (c == '*' && takeIf('/')) {
        depth--;
      }
    }
    return true;
  }

  private boolean takeIf(char expected) throws IOException {
    input.mark(1);
    if (input.read() == expected) {
      text.append(expected);
      return true;
    }
    input.reset();
    return false;
  }

  /** Keeps only the start of an overlong statement, which is enough for the parser to refuse it. */
  private int take() throws IOException {
    int c = input.read();
    if (c >= 0) {
      text.setLength(Math.min(text.length(), MAX_CHARS));
      text.append((char) c);
    }
    return c;
  }
}
