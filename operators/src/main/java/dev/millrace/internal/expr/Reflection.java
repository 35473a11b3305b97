package dev.millrace.internal.expr;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Calls the constructors and static methods that functions declare. */
public final class Reflection {
  private Reflection() {}

  /** Whatever unchecked exception the target throws comes out as it is. */
  public static Object call(Executable target, @Nullable Object... inputs) {
    try {
      return target instanceof Method method
          ? method.invoke(null, inputs)
          : ((Constructor<?>) target).newInstance(inputs);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof RuntimeException thrown) {
        throw thrown;
      }
      if (e.getCause() instanceof Error thrown) {
        throw thrown;
      }
      throw new IllegalStateException("Cannot call " + target, e);
    }
  }
}
