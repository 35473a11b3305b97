package dev.millrace.internal.strings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.text.Ascii;
import dev.millrace.internal.text.Utf8;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A Java regular expression with its matcher, which works through one text at a time. */
public final class Regex {
  private static final long DEEP_STACK_BYTES = 256L << 20;

  private final Subject subject;
  private final Pattern pattern;
  private final Matcher matcher;

  /** Where the next search starts, which a matcher forgets when its stack overflows. */
  private int searchFrom;

  public Regex(String expression) {
    try {
      pattern = Pattern.compile(expression);
    } catch (PatternSyntaxException e) {
      throw new MillraceException(
          "INVALID_PARAMETER_VALUE.PATTERN",
          "'%s' is not a regular expression: %s near index %d. Put two backslashes before a special character to match it."
              .formatted(expression, e.getDescription(), e.getIndex()),
          e);
    }
    subject = new Subject(expression);
    matcher = pattern.matcher(subject);
  }

  /** Moves to the start of another text. */
  public Regex on(Bytes text) {
    subject.set(text);
    matcher.reset();
    searchFrom = 0;
    return this;
  }

  /** Moves to the next match, if there is one. */
  public boolean find() {
    boolean found;
    try {
      found = matcher.find();
    } catch (StackOverflowError e) {
      found = findOnDeepStack();
    }
    if (found) {
      searchFrom = matcher.end() + (matcher.start() == matcher.end() ? 1 : 0);
    }
    return found;
  }

  /** Appends a group of the current match; nothing if the group took no part. */
  public void appendGroup(int group, BytesBuilder out) {
    if (group < 0 || group > matcher.groupCount()) {
      throw new MillraceException(
          "INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
          "The regular expression '%s' has no group %d. Ask for one from 0, the whole match, to %d."
              .formatted(pattern, group, matcher.groupCount()));
    }
    subject.append(matcher.start(group), matcher.end(group), out);
  }

  /** How many characters come before the current match. */
  public int matchIndex() {
    return subject.codePointsBefore(matcher.start());
  }

  /** Replaces each match after the first {@code skipped} characters. */
  public void replaceAll(Bytes replacement, int skipped, BytesBuilder out) {
    int regionStart = subject.skip(skipped);
    searchFrom = regionStart;
    matcher.region(regionStart, subject.length());
    int copied = 0;
    while ((skipped == 0 || regionStart < subject.length()) && find()) {
      subject.append(copied, matcher.start(), out);
      expand(replacement, out);
      copied = matcher.end();
    }
    subject.append(copied, subject.length(), out);
  }

  /** Adds the parts between matches to a new row; at most {@code limit}, if that is positive. */
  public RowWriter split(Bytes text, int limit, RowWriter parts) {
    parts.start(0);
    if (pattern.pattern().isEmpty() && text.length() > 0) {
      for (int at = 0; at < text.length(); ) {
        int end = parts.size() + 1 == limit ? text.length() : Utf8.next(text, at);
        parts.setBytes(parts.add(), text.array(), text.offset() + at, end - at);
        at = end;
      }
      return parts;
    }
    on(text);
    int from = 0;
    while (parts.size() + 1 != limit && find()) {
      if (matcher.end() > 0) { // An empty match at the start makes no empty part.
        addPart(from, matcher.start(), parts);
        from = matcher.end();
      }
    }
    addPart(from, subject.length(), parts);
    return parts;
  }

  private void addPart(int from, int to, RowWriter parts) {
    int start = parts.data().length();
    subject.append(from, to, parts.data());
    parts.setAppended(parts.add(), start);
  }

  /** The syntax of {@link Matcher#appendReplacement}, which would allocate. */
  private void expand(Bytes replacement, BytesBuilder out) {
    for (int at = 0; at < replacement.length(); ) {
      byte character = replacement.byteAt(at++);
      if (character != '\\' && character != '$') {
        out.append(character);
      } else if (at == replacement.length()) {
        throw invalidReplacement(replacement);
      } else if (character == '\\') {
        out.append(replacement.byteAt(at++));
      } else if (replacement.byteAt(at) == '{') {
        at = expandName(replacement, at + 1, out);
      } else {
        at = expandNumber(replacement, at, out);
      }
    }
  }

  private int expandNumber(Bytes replacement, int from, BytesBuilder out) {
    int group = 0;
    int at = from;
    for (; at < replacement.length() && Ascii.isDigit(replacement.byteAt(at)); at++) {
      int longer = 10 * group + replacement.byteAt(at) - '0';
      if (longer > matcher.groupCount()) {
        break;
      }
      group = longer;
    }
    if (at == from) {
      throw invalidReplacement(replacement);
    }
    appendGroup(group, out);
    return at;
  }

  private int expandName(Bytes replacement, int from, BytesBuilder out) {
    int end = from;
    while (end < replacement.length() && replacement.byteAt(end) != '}') {
      end++;
    }
    if (end == replacement.length()) {
      throw invalidReplacement(replacement);
    }
    String name = new String(replacement.array(), replacement.offset() + from, end - from, UTF_8);
    try {
      subject.append(matcher.start(name), matcher.end(name), out);
    } catch (IllegalArgumentException e) {
      throw invalidReplacement(replacement);
    }
    return end + 1;
  }

  private MillraceException invalidReplacement(Bytes replacement) {
    return new MillraceException(
        "INVALID_REGEXP_REPLACE",
        "The replacement '%s' has a $ that names no group of '%s', or ends in a backslash. Put two backslashes before a $ to keep it."
            .formatted(replacement, pattern));
  }

  /**
   * Java's matcher recurses for each round of a repeated group, so a long text can exhaust a task's
   * stack. The search then runs again on a thread with a large one.
   */
  private boolean findOnDeepStack() {
    Executor deep = search -> new Thread(null, search, "millrace-regex", DEEP_STACK_BYTES).start();
    try {
      return CompletableFuture.supplyAsync(this::findAgain, deep).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof MillraceException refusal) {
        throw refusal;
      }
      if (e.getCause() instanceof StackOverflowError) {
        throw subject.tooCostly("repeats a group too often");
      }
      throw e;
    }
  }

  private boolean findAgain() {
    // Searching from a position resets the region, so a later start is itself made the region.
    return matcher.regionStart() == 0
        ? matcher.find(searchFrom)
        : matcher.region(searchFrom, subject.length()).find();
  }
}
