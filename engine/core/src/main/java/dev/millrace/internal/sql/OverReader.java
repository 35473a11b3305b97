package dev.millrace.internal.sql;

import dev.millrace.internal.ast.OverClause;
import dev.millrace.internal.sql.grammar.SparkSqlParser.FrameBoundContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.NamedWindowContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.SortItemContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.WindowSpecContext;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads what follows OVER, which may name a window of the SELECT's WINDOW clause. */
final class OverReader {
  private final SqlText text;
  private final ExpressionReader expressions;
  private final Map<String, WindowSpecContext> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  OverReader(SqlText text, ExpressionReader expressions) {
    this.text = text;
    this.expressions = expressions;
  }

  /** Replaces the windows that have names. */
  void define(List<NamedWindowContext> windows) {
    named.clear();
    for (NamedWindowContext window : windows) {
      String name = SqlText.name(window.name());
      if (named.put(name, window.windowSpec()) != null) {
        throw text.error(
            window.name(),
            "INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION",
            "WINDOW defines `%s` twice. Rename one.".formatted(name));
      }
    }
  }

  OverClause read(WindowSpecContext written) {
    WindowSpecContext node = written;
    for (int hops = 0; node.identifier() != null; hops++) {
      String name = SqlText.name(node.identifier());
      WindowSpecContext definition = named.get(name);
      if (definition == null || hops > named.size()) {
        throw text.error(
            node,
            "MISSING_WINDOW_SPECIFICATION",
            "The window `%s` is not defined. End this SELECT with WINDOW %s AS (PARTITION BY … ORDER BY …)."
                .formatted(name, name));
      }
      node = definition;
    }
    // A definition's own expressions see no named window, so none can contain itself.
    Map<String, WindowSpecContext> hidden = Map.copyOf(named);
    named.clear();
    OverClause clause =
        new OverClause(
            expressions.all(node.expression()),
            node.sortItem().stream().map(this::sort).toList(),
            frame(node));
    named.putAll(hidden);
    return clause;
  }

  private OverClause.Sort sort(SortItemContext node) {
    boolean descending = node.DESC() != null;
    String nulls = node.nulls == null ? (descending ? "LAST" : "FIRST") : node.nulls.getText();
    if (!nulls.equalsIgnoreCase("FIRST") && !nulls.equalsIgnoreCase("LAST")) {
      throw text.error(node, "PARSE_SYNTAX_ERROR", "Write NULLS FIRST or NULLS LAST.");
    }
    return new OverClause.Sort(
        expressions.visit(node.expression()), descending, nulls.equalsIgnoreCase("FIRST"));
  }

  private OverClause.@Nullable Extent frame(WindowSpecContext node) {
    List<OverClause.Bound> bounds = node.frameBound().stream().map(this::bound).toList();
    return bounds.isEmpty()
        ? null
        : new OverClause.Extent(
            node.ROWS() != null,
            bounds.get(0),
            bounds.size() == 1 ? OverClause.Bound.CURRENT_ROW : bounds.get(1));
  }

  private OverClause.Bound bound(FrameBoundContext node) {
    return node.CURRENT() != null
        ? OverClause.Bound.CURRENT_ROW
        : new OverClause.Bound(
            node.PRECEDING() != null ? OverClause.Side.PRECEDING : OverClause.Side.FOLLOWING,
            node.value() == null ? null : expressions.visit(node.value()));
  }
}
