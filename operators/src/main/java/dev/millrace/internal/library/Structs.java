package dev.millrace.internal.library;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Building structs, and naming types. */
public final class Structs {
  private Structs() {}

  /** The analyzer, which knows the names of columns, calls {@link Expressions#struct} instead. */
  @SqlFunction(
      name = "struct",
      summary =
          "A struct of the arguments. Fields take the names of columns, else col1, col2 and so on.",
      example = "struct(1, 'a')",
      result = "{1, a}")
  public static Expr struct(Expressions sql, List<Expr> values) {
    return sql.struct(
        IntStream.rangeClosed(1, values.size()).mapToObj(i -> "col" + i).toList(), values);
  }

  @SqlFunction(
      name = "named_struct",
      summary = "A struct from alternating names and values.",
      example = "named_struct('a', 1, 'b', 2).b",
      result = "2")
  public static Expr namedStruct(Expressions sql, List<Expr> arguments) {
    if (arguments.size() % 2 != 0) {
      throw TypeErrors.wrongArgumentCount("named_struct", "even", arguments.size());
    }
    List<String> names = new ArrayList<>();
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i += 2) {
      if (!(sql.fold(arguments.get(i)).map(Literal::value).orElse(null) instanceof String name)) {
        throw new AnalysisException(
            "DATATYPE_MISMATCH.CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
            "Argument %d of `named_struct` names a field, so it must be a constant STRING that is not NULL."
                .formatted(i + 1));
      }
      names.add(name);
      values.add(arguments.get(i + 1));
    }
    return sql.struct(names, values);
  }

  @SqlFunction(
      name = "typeof",
      summary = "The name of the argument's type. The argument is not evaluated.",
      example = "typeof(1.5)",
      result = "decimal(2,1)")
  public static Expr typeOf(Expr value) {
    return Literal.of(value.type().simpleString(), AtomicType.STRING);
  }
}
