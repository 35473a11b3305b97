package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.logical.AssignSessions;
import dev.millrace.internal.logical.AssignWindows;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.session.SessionGaps;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.window.WindowFunctions;
import dev.millrace.internal.window.WindowGrid;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Resolves {@code window()} and {@code session_window()}. They may repeat and drop rows, so a
 * clause that calls one reads its input with one more column, which the calls stand for and {@code
 * *} leaves out.
 */
final class TimeWindows {
  static final String NAME = "window";
  private static final String SESSION = "session_window";

  /** The origin of the added column, which a column that is selected from it does not share. */
  private static final Object ASSIGNED = new Object();

  private TimeWindows() {}

  static boolean isWindow(Call call) {
    return call.function().equalsIgnoreCase(NAME) || call.function().equalsIgnoreCase(SESSION);
  }

  static boolean isAssigned(Label label) {
    return label.origin().equals(ASSIGNED);
  }

  /** The input, with a column for the window if the expressions of the clause call for one. */
  static Relation assign(Expressions sql, Relation input, List<Expression> clause) {
    LogicalPlan windows = null;
    for (Call call : calls(clause)) {
      LogicalPlan next = resolve(sql, input, call);
      if (windows != null && !windows.equals(next)) {
        throw new AnalysisException(
                "UNSUPPORTED_FEATURE.MULTIPLE_TIME_WINDOWS",
                "One SELECT can have only one kind of window. Make its calls of `window` or `session_window` the same, or compute one in a subquery.")
            .at(call.place());
      }
      windows = next;
    }
    if (windows == null) {
      return input;
    }
    String name = windows.schema().name(input.width());
    // As in Spark, a column of the input keeps the name.
    boolean taken = input.labels().stream().anyMatch(label -> label.name().equalsIgnoreCase(name));
    List<Label> labels = new ArrayList<>(input.labels());
    labels.add(new Label(taken ? name + "()" : name, "", ASSIGNED));
    return new Relation(windows, labels, input.depth() + 1);
  }

  /** The value of a call, in a clause whose input has been through {@link #assign}. */
  static Expr column(Relation input) {
    return IntStream.range(0, input.width())
        .filter(index -> isAssigned(input.labels().get(index)))
        .mapToObj(index -> input.item(index).value())
        .findFirst()
        .orElseThrow(
            () ->
                new AnalysisException(
                    "UNSUPPORTED_EXPR_FOR_OPERATOR",
                    "A window can stand in SELECT, WHERE and GROUP BY, but not here or inside another window. Select it in a subquery."));
  }

  /** The relation without the added column. */
  static Relation unassigned(Relation relation) {
    List<Item> items = relation.items();
    return items.removeIf(item -> isAssigned(item.label())) ? relation.project(items) : relation;
  }

  private static List<Call> calls(List<Expression> clause) {
    List<Call> calls = new ArrayList<>();
    Set<Expression> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Expression> pending = new ArrayDeque<>(clause);
    while (!pending.isEmpty()) {
      Expression next = pending.remove();
      if (next instanceof Call call && isWindow(call)) {
        calls.add(call);
      } else if (seen.add(next)) {
        pending.addAll(next.children());
      }
    }
    return calls;
  }

  private static LogicalPlan resolve(Expressions sql, Relation input, Call call) {
    try {
      ExpressionResolver.requirePlain(call);
      Scope scope =
          new Scope.OfRow(
              input,
              "GROUP_BY_AGGREGATE",
              "cannot be an argument of a window. Aggregate in a subquery.");
      List<Expr> arguments = new ExpressionResolver(sql, scope).nestedArguments(call);
      if (call.function().equalsIgnoreCase(SESSION)) {
        return sessions(sql, input, arguments);
      }
      if (arguments.size() < 2 || arguments.size() > 4) {
        throw TypeErrors.wrongArgumentCount(NAME, "2, 3 or 4", arguments.size());
      }
      long size = WindowLengths.micros(sql, "window length", arguments.get(1));
      long slide =
          arguments.size() > 2 ? WindowLengths.micros(sql, "slide", arguments.get(2)) : size;
      long offset =
          arguments.size() > 3 ? WindowLengths.micros(sql, "start offset", arguments.get(3)) : 0;
      return new AssignWindows(
          input.plan(), time(sql, NAME, arguments.get(0)), new WindowGrid(size, slide, offset));
    } catch (AnalysisException e) {
      throw e.at(call.place());
    }
  }

  private static AssignSessions sessions(Expressions sql, Relation input, List<Expr> arguments) {
    if (arguments.size() != 2) {
      throw TypeErrors.wrongArgumentCount(SESSION, "2", arguments.size());
    }
    Expr start = time(sql, SESSION, arguments.get(0));
    return new AssignSessions(input.plan(), start, SessionGaps.end(sql, start, arguments.get(1)));
  }

  private static Expr time(Expressions sql, String function, Expr argument) {
    if (WindowFunctions.isWindow(argument.type())) {
      return WindowFunctions.windowTime(sql, argument);
    }
    return argument.type() == AtomicType.TIMESTAMP_NTZ
        ? argument
        : sql.coerce(function, 0, argument, AtomicType.TIMESTAMP);
  }
}
