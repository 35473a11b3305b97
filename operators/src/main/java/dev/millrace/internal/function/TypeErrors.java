package dev.millrace.internal.function;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.types.DataType;
import java.util.List;
import java.util.stream.Collectors;

/** The errors for arguments that a function cannot take, under Spark's classes. */
public final class TypeErrors {
  private TypeErrors() {}

  /** The position counts from 0; {@code expected} is text such as "ARRAY or MAP". */
  public static AnalysisException unexpectedInput(
      String function, int position, String expected, Expr argument) {
    return new AnalysisException(
        "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
        "Argument %d of `%s` must be %s, but it is %s. Cast it, or pass another value."
            .formatted(position + 1, function, expected, argument.type().sql()));
  }

  public static AnalysisException differentTypes(String function, List<DataType> types) {
    return new AnalysisException(
        "DATATYPE_MISMATCH.DATA_DIFF_TYPES",
        "The inputs of `%s` must have a common type, but they are %s. Cast them to one type."
            .formatted(
                function,
                types.stream().map(DataType::sql).distinct().collect(Collectors.joining(", "))));
  }

  /** For operands that an operator cannot take, under the class that says whether they differ. */
  public static AnalysisException wrongOperands(String operator, DataType left, DataType right) {
    return new AnalysisException(
        left.equals(right)
            ? "DATATYPE_MISMATCH.BINARY_OP_WRONG_TYPE"
            : "DATATYPE_MISMATCH.BINARY_OP_DIFF_TYPES",
        "`%s` cannot be applied to %s and %s. Cast the operands."
            .formatted(operator, left.sql(), right.sql()));
  }

  public static AnalysisException wrongArgumentCount(String function, String expected, int actual) {
    return new AnalysisException(
        "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
        "The number of arguments of `%s` must be %s, but it is %d."
            .formatted(function, expected, actual));
  }

  public static AnalysisException notConstant(String function, int position) {
    return new AnalysisException(
        "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT",
        "Argument %d of `%s` must be a constant.".formatted(position + 1, function));
  }

  /** Returns the type, unless it holds a map. */
  public static DataType requireOrderable(String function, DataType type) {
    if (!Ordering.isOrderable(type)) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE",
          "`%s` cannot compare values of type %s, because maps have no order. Compare their map_entries."
              .formatted(function, type.sql()));
    }
    return type;
  }
}
