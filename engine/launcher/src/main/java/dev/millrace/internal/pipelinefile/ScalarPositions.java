package dev.millrace.internal.pipelinefile;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * Finds the chars of a scalar's value in the file. Folding and indentation change only blanks, so
 * the n-th visible char of the value is the n-th visible char or escape in the file.
 */
final class ScalarPositions {
  private static final Pattern ANCHOR_AND_TAG = Pattern.compile("(?:[&!]\\S*+\\s++)*+");

  private ScalarPositions() {}

  /** The file offset just after the visible chars among the value's first {@code count}. */
  static int after(SourceText source, ScalarNode scalar, int count) {
    return skip(source, scalar, visibleChars(scalar, count), false);
  }

  /** The file offset of the value's char, or of the end when nothing visible follows. */
  static int at(SourceText source, ScalarNode scalar, int index) {
    int before = visibleChars(scalar, index);
    return skip(source, scalar, before, before < visibleChars(scalar, Integer.MAX_VALUE));
  }

  private static int visibleChars(ScalarNode scalar, int count) {
    return (int)
        scalar.getValue().chars().limit(count).filter(c -> !Character.isWhitespace(c)).count();
  }

  private static int skip(SourceText source, ScalarNode scalar, int visible, boolean andBlanks) {
    String text = source.text();
    int end = source.offset(scalar.getEndMark());
    int at = contentStart(source, scalar);
    int left = visible;
    while (at < end && (left > 0 || andBlanks)) {
      int width = widthAt(text, at, scalar.getScalarStyle());
      boolean blank =
          width == 1
              ? Character.isWhitespace(text.charAt(at))
              : "ntrf \t\n".indexOf(text.charAt(at + 1)) >= 0;
      if (!blank && left-- == 0) {
        break;
      }
      at += width;
    }
    return at;
  }

  private static int contentStart(SourceText source, ScalarNode scalar) {
    Matcher prefix =
        ANCHOR_AND_TAG
            .matcher(source.text())
            .region(source.offset(scalar.getStartMark()), source.text().length());
    int start = prefix.lookingAt() ? prefix.end() : prefix.regionStart();
    return switch (scalar.getScalarStyle()) {
      case LITERAL, FOLDED -> source.text().indexOf('\n', start) + 1;
      case PLAIN -> start;
      default -> start + 1;
    };
  }

  private static int widthAt(String text, int at, ScalarStyle style) {
    if (style == ScalarStyle.SINGLE_QUOTED) {
      return text.startsWith("''", at) ? 2 : 1;
    }
    if (style != ScalarStyle.DOUBLE_QUOTED || text.charAt(at) != '\\') {
      return 1;
    }
    return switch (text.charAt(at + 1)) {
      case 'x' -> 4;
      case 'u' -> 6;
      case 'U' -> 10;
      default -> 2;
    };
  }
}
