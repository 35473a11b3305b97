package dev.millrace.internal.expr;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.DataType;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A static method that generated code can call, and where each of its parameters comes from.
 *
 * @param user the user's function that the method leads to, if any
 */
public record Kernel(
    Method method, List<Input> inputs, boolean deterministic, @Nullable UserFunction user) {
  public Kernel(Method method, List<Input> inputs, boolean deterministic) {
    this(method, inputs, deterministic, null);
  }

  /** One parameter; for a variadic one, {@code type} is the class of the elements. */
  public record Input(Role role, Class<?> type, boolean acceptsNull) {}

  /** Where a parameter comes from. */
  public enum Role {
    VALUE,
    VARIADIC,
    PREPARED,
    LAZY,
    LAMBDA,
    SCRATCH,
    /** The call site, its zone or its context. */
    ENVIRONMENT;

    public boolean isArgument() {
      return this != SCRATCH && this != ENVIRONMENT;
    }
  }

  /** The Java class that carries values of the type. */
  public static Class<?> javaClass(DataType type) {
    return switch (type.carrier()) {
      case BOOLEAN -> boolean.class;
      case INT -> int.class;
      case LONG -> long.class;
      case FLOAT -> float.class;
      case DOUBLE -> double.class;
      case DECIMAL -> Decimal.class;
      case BYTES -> Bytes.class;
      case ROW -> Row.class;
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Kernel kernel
        && method.equals(kernel.method)
        && Objects.equals(user, kernel.user);
  }

  @Override
  public int hashCode() {
    return method.hashCode();
  }
}
