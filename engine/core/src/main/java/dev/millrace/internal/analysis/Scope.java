package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.expr.Expr;
import java.util.List;
import java.util.Optional;

/** What names and aggregates mean in one clause. */
interface Scope {
  /** The value that a name begins with, and the fields that the rest of it takes from that. */
  record Binding(Expr value, List<String> fields) {
    /** For a name whose first part is an alias or a lambda's parameter. */
    static Binding ofFirstPart(Expr value, Name name) {
      return new Binding(value, name.parts().subList(1, name.parts().size()));
    }
  }

  /** The relation that {@code *} expands. */
  Relation input();

  default Optional<Binding> find(Name name) {
    return input().find(name);
  }

  /** Names besides the input's columns, to suggest for a misspelt one. */
  default List<String> aliases() {
    return List.of();
  }

  /** The value of a call of an aggregate function, if the clause may have one. */
  Expr aggregate(Call call);

  /** The value of a call with OVER, if the clause may have one. */
  default Optional<Expr> over(Expression.Over over) {
    return Optional.empty();
  }

  /**
   * A clause that sees one row of its input; {@code refusal} follows the name of an aggregate in
   * it.
   */
  record OfRow(Relation input, String errorClass, String refusal) implements Scope {
    @Override
    public Expr aggregate(Call call) {
      throw new AnalysisException(
          errorClass, "The aggregate `%s` %s".formatted(call.function(), refusal));
    }
  }
}
