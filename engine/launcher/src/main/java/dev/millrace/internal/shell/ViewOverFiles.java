package dev.millrace.internal.shell;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.DataFrameReader;
import dev.millrace.Session;
import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.sql.SqlParser;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The statement {@code CREATE TEMP VIEW name [(schema)] USING format [OPTIONS (key 'value', ...)]}.
 */
record ViewOverFiles(
    String name, @Nullable String schema, String format, Map<String, String> options)
    implements Consumer<Session> {
  private static final Pattern STATEMENT =
      Pattern.compile(
          "CREATE\\s++(?:OR\\s++REPLACE\\s++)?(?:TEMP(?:ORARY)?\\s++)?VIEW\\s++`?(\\w++)`?\\s*+(?:\\((.*?)\\)\\s*+)?USING\\s++(\\w++)\\s*+(?:OPTIONS\\s*+\\((.*)\\)\\s*+)?",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  private static final String QUOTED =
      "[rR]?(?:'(?:[^'\\\\]++|\\\\.|'')*+'|\"(?:[^\"\\\\]++|\\\\.|\"\")*+\")";
  private static final Pattern OPTION =
      Pattern.compile(
          "\\s*+(%1$s|`[^`]++`|[\\w.]++)\\s*+=?\\s*+(%1$s|[\\w.+-]++)\\s*+(?:,|$)"
              .formatted(QUOTED),
          Pattern.DOTALL);

  /** Empty if the statement is of another kind. */
  static Optional<ViewOverFiles> parse(String statement) {
    Matcher parts = STATEMENT.matcher(statement);
    return parts.matches()
        ? Optional.of(
            new ViewOverFiles(
                parts.group(1),
                parts.group(2),
                parts.group(3),
                options(requireNonNullElse(parts.group(4), "").strip())))
        : Optional.empty();
  }

  private static Map<String, String> options(String list) {
    Map<String, String> options = new LinkedHashMap<>();
    Matcher option = OPTION.matcher(list);
    for (int from = 0; from < list.length(); from = option.end()) {
      if (!option.region(from, list.length()).lookingAt()) {
        throw new AnalysisException(
            "PARSE_SYNTAX_ERROR",
            "Option %d is not a key and a value. Write them as in OPTIONS (path 'cards.csv', header true)."
                .formatted(options.size() + 1));
      }
      options.put(text(option.group(1)), text(option.group(2)));
    }
    return options;
  }

  private static String text(String token) {
    return token.matches("(?s)" + QUOTED)
            && SqlParser.expression(token) instanceof Expression.Constant constant
        ? String.valueOf(constant.literal().value())
        : token.replace("`", "");
  }

  @Override
  public void accept(Session session) {
    DataFrameReader reader = session.read().name(name).format(format).options(options);
    (schema == null ? reader : reader.schema(schema)).load().createOrReplaceTempView(name);
  }
}
