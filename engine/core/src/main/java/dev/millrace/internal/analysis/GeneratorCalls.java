package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.generator.Generators;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.options.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** Generators: as an item of a select list, in LATERAL VIEW and in FROM. */
final class GeneratorCalls {
  private GeneratorCalls() {}

  /** The generator that a whole item calls, with the item's aliases as its columns. */
  static Optional<Generator> ofItem(Expressions sql, Scope scope, Expression item) {
    Expression value = item;
    List<String> aliases = List.of();
    if (item instanceof Expression.Alias alias) {
      value = alias.value();
      aliases = List.of(alias.name());
    } else if (item instanceof Expression.MultiAlias alias) {
      value = alias.value();
      aliases = alias.names();
    }
    return value instanceof Call call && Generators.isGenerator(call.function())
        ? Optional.of(resolve(sql, scope, call, aliases))
        : Optional.empty();
  }

  static Relation lateralView(Expressions sql, Relation input, Query.LateralView view) {
    Call call = view.generator();
    if (!Generators.isGenerator(call.function())) {
      throw new AnalysisException(
              sql.isFunction(call.function())
                  ? "UNSUPPORTED_GENERATOR.NOT_GENERATOR"
                  : "UNRESOLVED_ROUTINE",
              "`%s` is no generator.%s"
                  .formatted(
                      call.function(),
                      Spelling.suggestion(call.function(), new TreeSet<>(Generators.names()))))
          .at(call.place());
    }
    Scope scope =
        new Scope.OfRow(
            input,
            "UNSUPPORTED_EXPR_FOR_OPERATOR",
            "cannot be used in FROM. Aggregate in a subquery.");
    Generator generator = resolve(sql, scope, call, view.columns());
    return append(input, view.outer() ? generator.asOuter() : generator, view.alias());
  }

  /** The input's columns, then the generator's. */
  static Relation append(Relation input, Generator generator, String qualifier) {
    List<Label> labels = new ArrayList<>(input.labels());
    generator
        .columns()
        .names()
        .forEach(name -> labels.add(new Label(name, qualifier, new Object())));
    return new Relation(
        new LogicalPlan.Generate(input.plan(), generator), labels, input.depth() + 1);
  }

  /** For a generator that is met while an expression is resolved. */
  static AnalysisException misplaced(Call call, boolean nested) {
    return new AnalysisException(
        nested
            ? "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS"
            : "UNSUPPORTED_GENERATOR.OUTSIDE_SELECT",
        "`%s` gives several rows, so it must be a whole item of SELECT or follow LATERAL VIEW. Give it an alias there, and use that."
            .formatted(call.function()));
  }

  private static Generator resolve(Expressions sql, Scope scope, Call call, List<String> aliases) {
    try {
      ExpressionResolver.requirePlain(call);
      Generator generator =
          Generators.resolve(
              sql, call.function(), new ExpressionResolver(sql, scope).nestedArguments(call));
      return aliases.isEmpty() ? generator : generator.named(aliases);
    } catch (AnalysisException e) {
      throw e.at(call.place());
    }
  }
}
