package dev.millrace.internal.ast;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression as the user wrote it. A node has a place when it came from SQL text. */
public sealed interface Expression {
  /** Every later step recurses over expressions, so their depth is bounded. */
  int MAX_DEPTH = 256;

  static AnalysisException tooDeep() {
    return new AnalysisException(
        "NESTING_TOO_DEEP",
        "This expression is more than %d operations deep. Compute a part of it under an alias, or group a long chain with parentheses."
            .formatted(MAX_DEPTH));
  }

  default @Nullable Place place() {
    return null;
  }

  /** The expressions directly below this one. */
  default List<Expression> children() {
    return List.of();
  }

  /** A column or lambda parameter, perhaps after its relation's name and before names of fields. */
  record Name(List<String> parts, @Nullable Place place) implements Expression {
    public static Name of(String... parts) {
      return new Name(List.of(parts), null);
    }

    public String last() {
      return parts.get(parts.size() - 1);
    }
  }

  /** {@code *}, or {@code target.*} where the target is a relation or a struct. */
  record Star(List<String> target, List<Name> except, @Nullable Place place) implements Expression {
    public static final Star ALL = new Star(List.of(), List.of(), null);
  }

  /** A value that is known without analysis. */
  record Constant(Literal literal, @Nullable Place place) implements Expression {
    /** The value is a Java object as {@link Literal#of} takes it. */
    public static Constant of(@Nullable Object value, DataType type) {
      return new Constant(Literal.of(value, type), null);
    }
  }

  /** A literal such as {@code DATE '2025-01-31'}, whose value may depend on the time zone. */
  record TypedText(DataType type, String text, @Nullable Place place) implements Expression {}

  /**
   * A function, an aggregate or an operator, by Spark's name for it: {@code upper}, {@code sum},
   * {@code +}, {@code and}, {@code isnull}. {@code count(*)} has a {@link Star} as its argument.
   */
  record Call(
      String function,
      List<Expression> arguments,
      boolean distinct,
      @Nullable Expression filter,
      @Nullable Place place)
      implements Expression {
    public Call(String function, List<Expression> arguments, @Nullable Place place) {
      this(function, arguments, false, null, place);
    }

    public static Call of(String function, Expression... arguments) {
      return new Call(function, List.of(arguments), null);
    }

    @Override
    public List<Expression> children() {
      return Stream.concat(arguments.stream(), Stream.ofNullable(filter)).toList();
    }
  }

  /** {@code call OVER (window)}. */
  record Over(Call call, OverClause window, @Nullable Place place) implements Expression {
    @Override
    public List<Expression> children() {
      return Stream.of(
              call.children().stream(),
              window.partitionBy().stream(),
              window.orderBy().stream().map(OverClause.Sort::value))
          .flatMap(part -> part)
          .toList();
    }
  }

  /** CAST, or TRY_CAST when lenient. */
  record Cast(Expression operand, DataType type, boolean lenient, @Nullable Place place)
      implements Expression {
    @Override
    public List<Expression> children() {
      return List.of(operand);
    }
  }

  /** The result of the first branch whose condition is true. */
  record Case(List<When> branches, @Nullable Expression otherwise, @Nullable Place place)
      implements Expression {
    @Override
    public List<Expression> children() {
      Stream<Expression> tested =
          branches.stream().flatMap(when -> Stream.of(when.condition(), when.result()));
      return Stream.concat(tested, Stream.ofNullable(otherwise)).toList();
    }
  }

  /** One branch of a {@link Case}. */
  record When(Expression condition, Expression result) {}

  /** {@code value IN (candidates)}. */
  record In(Expression value, List<Expression> candidates, @Nullable Place place)
      implements Expression {
    @Override
    public List<Expression> children() {
      return Stream.concat(Stream.of(value), candidates.stream()).toList();
    }
  }

  /** {@code (values) IN (query)}, or {@code EXISTS (query)} if there are no values. */
  record Subquery(List<Expression> values, Query query, @Nullable Place place)
      implements Expression {
    @Override
    public List<Expression> children() {
      return values;
    }
  }

  /** {@code base.name}, where the base is more than a name. */
  record Field(Expression base, String name, @Nullable Place place) implements Expression {
    @Override
    public List<Expression> children() {
      return List.of(base);
    }
  }

  /** {@code base[index]}. */
  record Subscript(Expression base, Expression index, @Nullable Place place) implements Expression {
    @Override
    public List<Expression> children() {
      return List.of(base, index);
    }
  }

  /** {@code (parameters) -> body}, as an argument of a function. */
  record Lambda(List<String> parameters, Expression body, @Nullable Place place)
      implements Expression {
    @Override
    public List<Expression> children() {
      return List.of(body);
    }
  }

  /** {@code generator AS (names)}. */
  record MultiAlias(Expression value, List<String> names) implements Expression {
    @Override
    public @Nullable Place place() {
      return value.place();
    }

    @Override
    public List<Expression> children() {
      return List.of(value);
    }
  }

  /** {@code value AS name}. */
  record Alias(Expression value, String name) implements Expression {
    @Override
    public @Nullable Place place() {
      return value.place();
    }

    @Override
    public List<Expression> children() {
      return List.of(value);
    }
  }
}
