package dev.millrace;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.UserFunction;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.internal.udf.JavaFunction;
import dev.millrace.internal.udf.UserClass;
import dev.millrace.udf.UDF0;
import dev.millrace.udf.UDF1;
import dev.millrace.udf.UDF2;
import dev.millrace.udf.UDF3;
import dev.millrace.udf.UDF4;
import dev.millrace.udf.UDF5;
import dev.millrace.udf.UDF6;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;

/** Gives functions the names by which SQL and DataFrames call them. */
public final class UdfRegistration {
  private final Session session;
  private final Map<String, UserFunction> functions;

  UdfRegistration(Session session, Map<String, UserFunction> functions) {
    this.session = session;
    this.functions = functions;
  }

  /** A class or a Python function. The name ignores case, and must be new. */
  public UserDefinedFunction register(String name, Udf definition) {
    return add(name, () -> definition.create(name, session));
  }

  /** All tasks share the object. The type is written as in SQL. */
  public <R> UserDefinedFunction register(String name, UDF0<R> function, String returnType) {
    return shared(name, UDF0.class, function, returnType);
  }

  /** All tasks share the object. The type is written as in SQL. */
  public <T1, R> UserDefinedFunction register(
      String name, UDF1<T1, R> function, String returnType) {
    return shared(name, UDF1.class, function, returnType);
  }

  /** All tasks share the object. The type is written as in SQL. */
  public <T1, T2, R> UserDefinedFunction register(
      String name, UDF2<T1, T2, R> function, String returnType) {
    return shared(name, UDF2.class, function, returnType);
  }

  /** All tasks share the object. The type is written as in SQL. */
  public <T1, T2, T3, R> UserDefinedFunction register(
      String name, UDF3<T1, T2, T3, R> function, String returnType) {
    return shared(name, UDF3.class, function, returnType);
  }

  /** All tasks share the object. The type is written as in SQL. */
  public <T1, T2, T3, T4, R> UserDefinedFunction register(
      String name, UDF4<T1, T2, T3, T4, R> function, String returnType) {
    return shared(name, UDF4.class, function, returnType);
  }

  /** All tasks share the object. The type is written as in SQL. */
  public <T1, T2, T3, T4, T5, R> UserDefinedFunction register(
      String name, UDF5<T1, T2, T3, T4, T5, R> function, String returnType) {
    return shared(name, UDF5.class, function, returnType);
  }

  /** All tasks share the object. The type is written as in SQL. */
  public <T1, T2, T3, T4, T5, T6, R> UserDefinedFunction register(
      String name, UDF6<T1, T2, T3, T4, T5, T6, R> function, String returnType) {
    return shared(name, UDF6.class, function, returnType);
  }

  private UserDefinedFunction shared(
      String name, Class<?> shape, Object function, String returnType) {
    return add(
        name,
        () ->
            new JavaFunction(
                name,
                UserClass.shared(shape, function),
                SqlParser.dataType(returnType),
                true,
                Map.of(),
                Udf.VALUES));
  }

  private UserDefinedFunction add(String name, Supplier<UserFunction> function) {
    if (session.scope().isFunction(name)
        || functions.putIfAbsent(name.toLowerCase(Locale.ROOT), function.get()) != null) {
      throw new AnalysisException(
          "ROUTINE_ALREADY_EXISTS",
          "There is already a function named `%s`. Choose another name.".formatted(name));
    }
    return new UserDefinedFunction(name);
  }
}
