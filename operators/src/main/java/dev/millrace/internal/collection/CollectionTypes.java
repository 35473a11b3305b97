package dev.millrace.internal.collection;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Spark's rules for the arguments of collection functions, which allow fewer casts than most. */
public final class CollectionTypes {
  private CollectionTypes() {}

  /** The element type of an argument that must be an array, and not a bare NULL. */
  public static DataType element(String function, int position, Expr array) {
    if (array.type() instanceof ArrayType type) {
      return type.element();
    }
    throw TypeErrors.unexpectedInput(function, position, "ARRAY", array);
  }

  /** The argument as an INT, if it is one or is narrower. */
  public static Expr index(Expressions sql, String function, int position, Expr index) {
    if (tightest(AtomicType.INT, index.type()).filter(AtomicType.INT::equals).isEmpty()) {
      throw TypeErrors.unexpectedInput(function, position, "INT", index);
    }
    return sql.cast(index, AtomicType.INT);
  }

  /** The argument, which must be of the type or a bare NULL. */
  public static Expr exactly(String function, int position, Expr argument, DataType type) {
    if (argument.type() != AtomicType.VOID && !argument.type().equals(type)) {
      throw TypeErrors.unexpectedInput(function, position, type.sql(), argument);
    }
    return Retype.of(argument, type);
  }

  /** The container and a value to look for or to add, cast to the tightest type that holds both. */
  public static List<Expr> withMember(
      Expressions sql, String function, Expr container, Expr value) {
    DataType member =
        container.type() instanceof MapType map ? map.key() : element(function, 0, container);
    return withMember(sql, function, container, value, tightest(member, value.type()));
  }

  private static List<Expr> withMember(
      Expressions sql, String function, Expr container, Expr value, Optional<DataType> common) {
    DataType member = common.orElseThrow(() -> differs(function, container, value));
    DataType type =
        container.type() instanceof MapType map
            ? new MapType(member, map.value())
            : new ArrayType(member);
    return List.of(sql.cast(container, type), sql.cast(value, member));
  }

  /** As {@link #withMember}, where any two numbers meet and a bare NULL is refused. */
  public static List<Expr> withSought(
      Expressions sql, String function, Expr container, Expr value) {
    if (value.type() == AtomicType.VOID || container.type() == AtomicType.VOID) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.NULL_TYPE",
          "`%s` takes no NULL without a type. To find NULLs, use exists(array, x -> x IS NULL)."
              .formatted(function));
    }
    DataType member =
        container.type() instanceof MapType map ? map.key() : element(function, 0, container);
    return withMember(sql, function, container, value, wider(member, value.type()));
  }

  /** Two arrays, cast to the tightest type that holds both. */
  public static List<Expr> twoArrays(Expressions sql, String function, Expr left, Expr right) {
    DataType common =
        tightest(left.type(), right.type())
            .filter(type -> left.type() instanceof ArrayType && right.type() instanceof ArrayType)
            .orElseThrow(
                () ->
                    new AnalysisException(
                        "DATATYPE_MISMATCH.BINARY_ARRAY_DIFF_TYPES",
                        "`%s` takes two arrays of one type, but they are %s and %s. Cast one of them."
                            .formatted(function, left.type().sql(), right.type().sql())));
    return List.of(sql.cast(left, common), sql.cast(right, common));
  }

  private static AnalysisException differs(String function, Expr container, Expr value) {
    return new AnalysisException(
        container.type() instanceof MapType
            ? "DATATYPE_MISMATCH.MAP_FUNCTION_DIFF_TYPES"
            : "DATATYPE_MISMATCH.ARRAY_FUNCTION_DIFF_TYPES",
        "`%s` cannot match a value of type %s with %s. Cast the value."
            .formatted(function, value.type().sql(), container.type().sql()));
  }

  /** Unlike elsewhere, an integer and a FLOAT meet in FLOAT. */
  private static Optional<DataType> wider(DataType left, DataType right) {
    if (left instanceof ArrayType a && right instanceof ArrayType b) {
      return wider(a.element(), b.element()).map(ArrayType::new);
    }
    List<DataType> types = List.of(left, right);
    return types.contains(AtomicType.FLOAT) && types.stream().anyMatch(TypeCoercion::isIntegral)
        ? Optional.of(AtomicType.FLOAT)
        : TypeCoercion.commonWithoutStrings(types);
  }

  private static Optional<DataType> tightest(DataType left, DataType right) {
    return wider(left, right)
        .filter(common -> keepsDecimals(left, common) && keepsDecimals(right, common));
  }

  private static boolean keepsDecimals(DataType type, DataType common) {
    List<DataType> members = type.memberTypes();
    return type instanceof DecimalType
        ? type.equals(common)
        : IntStream.range(0, members.size())
            .allMatch(i -> keepsDecimals(members.get(i), common.memberTypes().get(i)));
  }
}
