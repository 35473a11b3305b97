package dev.millrace.internal.function;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Sql} annotation says. */
sealed interface TypePattern {
  /** The pattern as an error names it. */
  String describe();

  /** One type. */
  record Exact(DataType type) implements TypePattern {
    @Override
    public String describe() {
      return type.sql();
    }
  }

  /** Types that are taken as they are. */
  enum Family implements TypePattern {
    ANY,
    NUMERIC,
    INTEGRAL,
    DECIMAL,
    STRUCT,
    YEAR_MONTH,
    DAY_TIME;

    @Override
    public String describe() {
      return switch (this) {
        case YEAR_MONTH -> IntervalType.YEAR_MONTH.sql();
        case DAY_TIME -> IntervalType.DAY_TIME.sql();
        default -> name();
      };
    }

    /** The member that a value of the type is, or would be cast to. */
    @Nullable DataType memberFor(DataType type) {
      boolean isUntyped = type == AtomicType.VOID || type == AtomicType.STRING;
      return switch (this) {
        case ANY -> type;
        case NUMERIC -> TypeCoercion.isNumeric(type) ? type : isUntyped ? AtomicType.DOUBLE : null;
        case INTEGRAL ->
            TypeCoercion.isIntegral(type) ? type : type == AtomicType.VOID ? AtomicType.INT : null;
        case DECIMAL ->
            TypeCoercion.isNumeric(type)
                ? TypeCoercion.decimalFor(type)
                : isUntyped ? new DecimalType(DecimalType.MAX_PRECISION, 18) : null;
        case STRUCT -> type instanceof StructType ? type : null;
        case YEAR_MONTH ->
            type instanceof IntervalType interval && interval.isYearMonth()
                ? type
                : IntervalType.YEAR_MONTH;
        case DAY_TIME ->
            type instanceof IntervalType interval && !interval.isYearMonth()
                ? type
                : IntervalType.DAY_TIME;
      };
    }
  }

  /** The cheapest of several patterns, or the first of the cheapest. */
  record OneOf(List<TypePattern> options) implements TypePattern {
    @Override
    public String describe() {
      return options.stream().map(TypePattern::describe).collect(joining(" or "));
    }
  }

  /** The common type of the arguments that share the letter. */
  record Variable(char letter) implements TypePattern {
    @Override
    public String describe() {
      return "ANY";
    }
  }

  /** An array, a map or a struct like {@code shape}, whose members are VOID. */
  record Container(DataType shape, List<TypePattern> members) implements TypePattern {
    @Override
    public String describe() {
      String kind =
          shape instanceof ArrayType ? "ARRAY" : shape instanceof MapType ? "MAP" : "STRUCT";
      return members.stream().allMatch(Variable.class::isInstance)
          ? kind
          : members.stream().map(TypePattern::describe).collect(joining(", ", kind + "<", ">"));
    }

    boolean hasShapeOf(DataType type) {
      return type.getClass() == shape.getClass() && type.memberTypes().size() == members.size();
    }
  }

  /** A lambda that takes at least {@code required} of the parameters. */
  record LambdaOf(List<TypePattern> parameters, int required, TypePattern result)
      implements TypePattern {
    @Override
    public String describe() {
      return "a lambda";
    }
  }

  /** The type of an argument. */
  record SameAs(int position) implements TypePattern {
    @Override
    public String describe() {
      return "the type of argument " + (position + 1);
    }
  }
}
