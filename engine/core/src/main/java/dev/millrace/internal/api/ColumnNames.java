package dev.millrace.internal.api;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the names that {@code col} takes: {@code a}, {@code a.b}, {@code `a.b`} and {@code a.*}.
 */
public final class ColumnNames {
  private static final Pattern PART =
      Pattern.compile("\\G(?:`((?:[^`]|``)++)`|([^.`]++))(?:\\.(?=.)|\\z)", Pattern.DOTALL);

  private ColumnNames() {}

  public static Expression parse(String name) {
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(name);
    while (part.find()) {
      boolean last = part.end() == name.length();
      if (last && "*".equals(part.group(2))) {
        return new Expression.Star(parts, List.of(), null);
      }
      parts.add(part.group(1) == null ? part.group(2) : part.group(1).replace("``", "`"));
      if (last) {
        return new Expression.Name(parts, null);
      }
    }
    throw new AnalysisException(
        "INVALID_ATTRIBUTE_NAME_SYNTAX",
        "\"%s\" is not a column name. Put backticks around a name that holds a dot, and double a backtick inside it."
            .formatted(name));
  }
}
