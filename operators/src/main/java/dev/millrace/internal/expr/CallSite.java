package dev.millrace.internal.expr;

import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a function may know about one call of it, in one task.
 *
 * @param type the result's type; VOID while that is being computed
 */
public record CallSite(
    String name, List<Expr> arguments, DataType type, ZoneId zone, FunctionContext context) {
  /** For a lambda, the type of its result. */
  public DataType argumentType(int position) {
    return arguments.get(position).type();
  }

  /** The element type of an array argument, or the key type of a map. */
  public DataType elementType(int position) {
    DataType container = argumentType(position);
    return container instanceof MapType map ? map.key() : ((ArrayType) container).element();
  }

  /** The value, as {@link JavaValues} gives it, of an argument that is declared constant. */
  public @Nullable Object constant(int position) {
    return ((Literal) arguments.get(position)).value();
  }

  /** A new scratch object of the class. */
  public Object newScratch(Class<?> scratchClass) {
    for (Constructor<?> constructor : scratchClass.getConstructors()) {
      if (Arrays.asList(constructor.getParameterTypes()).equals(List.of(CallSite.class))) {
        return Reflection.call(constructor, this);
      }
    }
    for (Constructor<?> constructor : scratchClass.getConstructors()) {
      if (constructor.getParameterCount() == 0) {
        return Reflection.call(constructor);
      }
    }
    throw new IllegalStateException(scratchClass + " has no public constructor for scratch");
  }

  /** What makes objects of the class from the text of a prepared argument. */
  public Function<String, Object> preparer(Class<?> preparedClass) {
    List<Executable> factories = new ArrayList<>(List.of(preparedClass.getConstructors()));
    Stream.of(preparedClass.getMethods())
        .filter(method -> method.getName().equals("of") && Modifier.isStatic(method.getModifiers()))
        .forEach(factories::add);
    for (Executable factory : factories) {
      List<Class<?>> parameters = List.of(factory.getParameterTypes());
      if (parameters.equals(List.of(String.class, CallSite.class))) {
        return text -> Reflection.call(factory, text, this);
      }
      if (parameters.equals(List.of(String.class))) {
        return text -> Reflection.call(factory, text);
      }
    }
    throw new IllegalStateException(preparedClass + " cannot be made from a String");
  }
}
