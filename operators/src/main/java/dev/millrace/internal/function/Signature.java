package dev.millrace.internal.function;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Kernel;
import dev.millrace.internal.expr.Kernel.Input;
import dev.millrace.internal.expr.Kernel.Role;
import dev.millrace.internal.expr.Lazy;
import dev.millrace.internal.expr.Reflection;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.DataType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a SQL function.
 *
 * @param maximum the most arguments; past the last slot, that slot repeats
 */
record Signature(SqlFunction function, Kernel kernel, List<Slot> slots, int minimum, int maximum) {
  private static final Map<Class<?>, String> IMPLIED =
      Map.of(
          boolean.class,
          "boolean",
          int.class,
          "int",
          long.class,
          "bigint",
          float.class,
          "float",
          double.class,
          "double",
          Bytes.class,
          "string",
          Decimal.class,
          "decimal",
          Value.class,
          "any",
          Lazy.class,
          "any");

  /** One parameter that takes an argument. */
  record Slot(TypePattern pattern, boolean constant, @Nullable String defaultText) {}

  static Signature of(Method method) {
    Kernel kernel = Kernels.of(method);
    Parameter[] parameters = method.getParameters();
    List<Slot> slots = new ArrayList<>();
    int minimum = 0;
    boolean variadic = false;
    for (int i = 0; i < parameters.length; i++) {
      Input input = kernel.inputs().get(i);
      if (!input.role().isArgument()) {
        continue;
      }
      if (variadic) {
        throw new IllegalStateException(method + " has an argument after its variadic one");
      }
      Sql sql = parameters[i].getAnnotation(Sql.class);
      Default fallback = parameters[i].getAnnotation(Default.class);
      Class<?> carrier =
          isRewrite(method)
              ? Value.class
              : input.role() == Role.PREPARED ? Bytes.class : input.type();
      slots.add(
          new Slot(
              pattern(sql, carrier, method),
              sql != null && sql.constant(),
              fallback == null ? null : fallback.value()));
      variadic = input.role() == Role.VARIADIC;
      if (variadic) {
        minimum += sql == null ? 0 : sql.atLeast();
      } else if (fallback == null) {
        minimum = slots.size();
      }
    }
    return new Signature(
        method.getAnnotation(SqlFunction.class),
        kernel,
        slots,
        minimum,
        variadic ? Integer.MAX_VALUE : slots.size());
  }

  private static TypePattern pattern(@Nullable Sql sql, Class<?> carrier, Method method) {
    String text = sql == null || sql.value().isEmpty() ? IMPLIED.get(carrier) : sql.value();
    if (text == null) {
      throw new IllegalStateException(method + " needs @Sql for its " + carrier.getSimpleName());
    }
    return TypePatternParser.parse(text);
  }

  private static boolean isRewrite(Method method) {
    return Expr.class.isAssignableFrom(method.getReturnType());
  }

  boolean isRewrite() {
    return isRewrite(kernel.method());
  }

  Slot slot(int position) {
    return slots.get(Math.min(position, slots.size() - 1));
  }

  boolean takes(int count) {
    return minimum <= count && count <= maximum;
  }

  String describeCount() {
    if (maximum == Integer.MAX_VALUE) {
      return "at least " + minimum;
    }
    return minimum == maximum ? Integer.toString(minimum) : minimum + " to " + maximum;
  }

  DataType resultType(CallSite site, TypeBindings bindings) {
    Method method = kernel.method();
    if (function.resultType().isEmpty()) {
      return bindings.resolve(
          pattern(method.getAnnotation(Sql.class), method.getReturnType(), method),
          site.arguments());
    }
    try {
      return (DataType)
          Reflection.call(
              method.getDeclaringClass().getMethod(function.resultType(), CallSite.class), site);
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(method + " names a resultType that does not exist", e);
    }
  }
}
