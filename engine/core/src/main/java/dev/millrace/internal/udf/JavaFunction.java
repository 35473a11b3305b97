package dev.millrace.internal.udf;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.FatalFault;
import dev.millrace.internal.expr.UserFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.StructType;
import dev.millrace.udf.Lifecycle;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function in Java or Scala, which runs on the task's thread. */
public final class JavaFunction implements UserFunction {
  private final String name;
  private final UserClass code;
  private final DataType returnType;
  private final boolean deterministic;
  private final Map<String, String> options;
  private final UserValues values;

  public JavaFunction(
      String name,
      UserClass code,
      DataType returnType,
      boolean deterministic,
      Map<String, String> options,
      UserValues values) {
    this.name = name;
    this.code = code;
    this.returnType = returnType;
    this.deterministic = deterministic;
    this.options = options;
    this.values = values;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public DataType returnType() {
    return returnType;
  }

  @Override
  public boolean deterministic() {
    return deterministic;
  }

  @Override
  public boolean batched() {
    return false;
  }

  @Override
  public List<DataType> parameterTypes(List<DataType> given) {
    Class<?>[] classes = code.method().getParameterTypes();
    if (classes.length != given.size()) {
      throw TypeErrors.wrongArgumentCount(name, String.valueOf(classes.length), given.size());
    }
    return IntStream.range(0, classes.length)
        .mapToObj(
            i ->
                classes[i] == BigDecimal.class && given.get(i) instanceof DecimalType
                    ? given.get(i)
                    : UserClass.sqlType(classes[i]).orElse(given.get(i)))
        .toList();
  }

  @Override
  public Instance open() {
    Object target = lifecycle("start", code::newObject);
    lifecycle(
        "open", () -> callIfPresent(target, "open", options) || callIfPresent(target, "open"));
    return new Instance() {
      @Override
      public Caller bind(StructType parameters, ZoneId zone) {
        return new Invoker(target, parameters);
      }

      @Override
      public void close() {
        lifecycle("close", () -> callIfPresent(target, "close"));
      }
    };
  }

  private boolean callIfPresent(Object target, String methodName, Object... arguments)
      throws ReflectiveOperationException {
    Method found = null;
    for (Method method : code.type().getMethods()) {
      // The interface's empty default must not hide the user's own method of another shape.
      if (method.getName().equals(methodName)
          && method.getParameterCount() == arguments.length
          && method.getDeclaringClass() != Lifecycle.class) {
        found = method;
      }
    }
    if (found == null) {
      return false;
    }
    found.setAccessible(true);
    Class<?>[] classes = found.getParameterTypes();
    found.invoke(
        target,
        IntStream.range(0, classes.length)
            .mapToObj(i -> ScalaValues.toScala(arguments[i], classes[i]))
            .toArray());
    return true;
  }

  private <T> T lifecycle(String action, Callable<T> step) {
    try {
      return step.call();
    } catch (Exception | LinkageError e) {
      throw new FatalFault(
          "UDF_LIFECYCLE_FAILED",
          "The function `%s` failed to %s: %s.".formatted(name, action, describe(e)),
          e);
    }
  }

  /** The user's exception, and the line of their class at which it passed. */
  private String describe(Throwable thrown) {
    Throwable cause =
        (thrown instanceof InvocationTargetException
                    || thrown instanceof ExceptionInInitializerError)
                && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    String owner = code.type().getNestHost().getName();
    return cause
        + Stream.of(cause.getStackTrace())
            .filter(frame -> frame.getClassName().startsWith(owner))
            .findFirst()
            .map(frame -> ", at " + frame)
            .orElse("");
  }

  private final class Invoker implements Caller {
    private final Object target;
    private final StructType parameters;
    private final Class<?>[] classes = code.method().getParameterTypes();
    private final @Nullable Object[] given = new Object[classes.length];
    private final RowWriter results = new RowWriter();
    private final String place = "the result of `%s`".formatted(name);

    Invoker(Object target, StructType parameters) {
      this.target = target;
      this.parameters = parameters;
    }

    @Override
    public Row call(Row[] arguments, int from, int to) {
      results.start(to - from);
      for (int i = from; i < to; i++) {
        Object result = ScalaValues.toJava(invoke(arguments[i]));
        JavaValues.set(results, i - from, returnType, values.fromUser(result, returnType, place));
      }
      return results.finish();
    }

    private @Nullable Object invoke(Row arguments) {
      for (int i = 0; i < given.length; i++) {
        if (classes[i].isPrimitive() && arguments.isNull(i)) {
          return null;
        }
        given[i] =
            ScalaValues.toScala(
                values.toUser(JavaValues.get(arguments, i, parameters.type(i)), parameters.type(i)),
                classes[i]);
      }
      try {
        return code.method().invoke(target, given);
      } catch (IllegalArgumentException | IllegalAccessException e) {
        throw new FatalFault(
            "UDF_ARGUMENT_TYPE",
            "%s cannot take the arguments %s of `%s`. Change its parameters, or cast the arguments."
                .formatted(
                    code.method(), parameters.types().stream().map(DataType::sql).toList(), name),
            e);
      } catch (InvocationTargetException e) {
        Throwable cause = e.getCause();
        String detail = "The function `%s` failed: %s.".formatted(name, describe(e));
        if (cause instanceof InterruptedException) {
          Thread.currentThread().interrupt();
        }
        throw cause instanceof LinkageError || cause instanceof OutOfMemoryError
            ? new FatalFault("FAILED_EXECUTE_UDF", detail, cause)
            : new MillraceException("FAILED_EXECUTE_UDF", detail, cause);
      }
    }
  }
}
