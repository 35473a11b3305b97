package dev.millrace.internal.api;

import dev.millrace.internal.ast.Query;
import dev.millrace.internal.logical.LogicalPlan;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * How a DataFrame is made. A flow may set a time zone of its own after the DataFrame was built, so
 * the query is made anew, once, for each scope.
 */
public final class Recipe {
  private final Function<Scope, Query> make;
  private final Map<Scope, Query> made = new IdentityHashMap<>();

  public Recipe(Function<Scope, Query> make) {
    this.make = make;
  }

  public Recipe then(UnaryOperator<Query> step) {
    return new Recipe(scope -> step.apply(query(scope)));
  }

  public Query query(Scope scope) {
    // The scope's analyzer has a cache too, so the scope is the lock.
    synchronized (scope) {
      synchronized (made) {
        return made.computeIfAbsent(scope, make);
      }
    }
  }

  public LogicalPlan plan(Scope scope) {
    synchronized (scope) {
      return scope.analyze(query(scope));
    }
  }
}
