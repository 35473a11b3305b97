package dev.millrace.internal.sql;

import static java.util.Map.entry;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.options.Spelling;
import dev.millrace.internal.sql.grammar.SparkSqlLexer;
import dev.millrace.internal.sql.grammar.SparkSqlParser;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;

/** Says in a user's words why parsing stopped: SQL that Millrace does not run, or a slip. */
final class SyntaxErrors {
  private static final int MAX_QUOTED_CHARS = 40;
  private static final int MAX_LISTED_TOKENS = 4;
  private static final String NO_ORDER =
      "A stream never ends, so it cannot be sorted. Sort where the results are read.";
  private static final String NO_END =
      "A stream has no first or last rows. Filter with WHERE instead.";
  private static final String NO_WITHDRAWAL =
      "A later row could withdraw a result that is already written.";
  private static final String ONE_GROUPING = "Write one flow for each grouping.";
  private static final String NO_SUBQUERY =
      "A subquery may stand only in FROM or WITH, or after IN or EXISTS.";

  /** Valid Spark SQL that the grammar leaves out, by its first words, with advice. */
  private static final Map<String, String> REFUSED =
      Map.ofEntries(
          entry("ORDER BY", NO_ORDER),
          entry("SORT BY", NO_ORDER),
          entry("CLUSTER BY", NO_ORDER),
          entry("DISTRIBUTE BY", "Rows are distributed by their grouping key."),
          entry("LIMIT", NO_END),
          entry("OFFSET", NO_END),
          entry("INTERSECT", "It would have to keep both streams for ever."),
          entry("EXCEPT", NO_WITHDRAWAL),
          entry("MINUS", NO_WITHDRAWAL),
          entry("TABLESAMPLE", "Filter on a hash of a column instead."),
          entry("PIVOT", "Write one aggregate with FILTER for each column."),
          entry("UNPIVOT", ""),
          entry("QUALIFY", "Filter in an outer query."),
          entry("WITH ROLLUP", ONE_GROUPING),
          entry("WITH CUBE", ONE_GROUPING),
          entry("GROUPING SETS", ONE_GROUPING),
          entry("WITH RECURSIVE", ""),
          entry("( SELECT", NO_SUBQUERY),
          entry("LATERAL (", "LATERAL takes a generator, such as explode."));

  private static final Set<String> COMMANDS =
      Set.of(
          "ALTER",
          "CREATE",
          "DELETE",
          "DESCRIBE",
          "DROP",
          "EXPLAIN",
          "INSERT",
          "MERGE",
          "SET",
          "SHOW",
          "UPDATE",
          "USE");
  private static final List<String> CLAUSES =
      List.of("SELECT", "FROM", "WHERE", "GROUP", "HAVING", "WATERMARK", "BETWEEN");

  private final SqlText text;
  private final List<Token> tokens;

  SyntaxErrors(SqlText text, List<Token> tokens) {
    this.text = text;
    this.tokens = tokens;
  }

  AnalysisException explain(RecognitionException failure) {
    Token token = failure.getOffendingToken();
    int at = token.getTokenIndex();
    if (tokens.size() == 1) {
      return error(at, at, "PARSE_EMPTY_STATEMENT", "The SQL is empty.");
    }
    if (token.getType() == SparkSqlLexer.OPEN_COMMENT) {
      return error(
          at, at, "UNCLOSED_BRACKETED_COMMENT", "This comment never ends. Close it with */.");
    }
    if (at == 0 && COMMANDS.contains(word(0))) {
      return refusal(0, 0, word(0), "The SQL of a flow is one SELECT.");
    }
    boolean inType =
        failure.getCtx() instanceof SparkSqlParser.DataTypeContext
            || failure.getCtx() instanceof SparkSqlParser.WholeTypeContext;
    if (inType && Set.of("ARRAY", "MAP", "STRUCT").contains(word(at - 1))) {
      return TypeReader.incomplete(word(at - 1))
          .at(text.place(tokens.get(at - 1), tokens.get(at - 1)));
    }
    // A construct's first word may have passed as a name, so it can begin one token earlier.
    for (int[] span : new int[][] {{at - 1, at}, {at, at + 1}, {at, at}}) {
      String words = span[0] == span[1] ? word(at) : word(span[0]) + " " + word(span[1]);
      String advice = REFUSED.get(words);
      if (advice != null) {
        return refusal(span[0], span[1], words, advice);
      }
    }
    if (word(at - 1).equals("OFFSET") && token.getType() == SparkSqlLexer.NUMBER) {
      return refusal(at - 1, at - 1, "OFFSET", NO_END);
    }
    return error(
        at,
        at,
        "PARSE_SYNTAX_ERROR",
        "Syntax error at " + describe(token) + "." + advice(failure, at));
  }

  private String advice(RecognitionException failure, int at) {
    String word = word(at);
    if (Set.of("'", "\"", "`").contains(word)) {
      return " This quote is never closed.";
    }
    if (Set.of("‘", "’", "“", "”").contains(word)) {
      return " Use straight quotes.";
    }
    for (int i = at; i >= Math.max(0, at - 2); i--) {
      if (word(i).equals("FROM") && word(i - 1).equals(",")) {
        return " Remove the comma before FROM.";
      }
      for (String clause : CLAUSES) {
        if (tokens.get(i).getType() == SparkSqlLexer.IDENTIFIER
            && Spelling.distance(word(i), clause) == 1) {
          return " Is `%s` meant to be %s?".formatted(tokens.get(i).getText(), clause);
        }
      }
    }
    return failure instanceof NoViableAltException ? "" : expectation(failure);
  }

  private static String expectation(RecognitionException failure) {
    List<Integer> expected = failure.getExpectedTokens().toList();
    if (expected.size() > MAX_LISTED_TOKENS || expected.contains(Token.EOF)) {
      return "";
    }
    return expected.stream()
        .map(SparkSqlLexer.VOCABULARY::getDisplayName)
        .collect(Collectors.joining(" or ", " Expected ", "."));
  }

  private static String describe(Token token) {
    if (token.getType() == Token.EOF) {
      return "the end of the text";
    }
    String written = token.getText();
    return "`"
        + (written.length() > MAX_QUOTED_CHARS
            ? written.substring(0, MAX_QUOTED_CHARS) + "…"
            : written)
        + "`";
  }

  private String word(int index) {
    return index < 0 || index >= tokens.size()
        ? ""
        : tokens.get(index).getText().toUpperCase(Locale.ROOT);
  }

  private AnalysisException refusal(int first, int last, String words, String advice) {
    String construct = words.equals("( SELECT") ? "A subquery in an expression" : words;
    return error(
        first, last, "UNSUPPORTED_FEATURE", (construct + " is not supported. " + advice).strip());
  }

  private AnalysisException error(int first, int last, String errorClass, String detail) {
    return new AnalysisException(errorClass, detail)
        .at(text.place(tokens.get(first), tokens.get(last)));
  }
}
