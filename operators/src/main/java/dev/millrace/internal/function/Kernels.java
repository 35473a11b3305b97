package dev.millrace.internal.function;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Kernel;
import dev.millrace.internal.expr.Kernel.Input;
import dev.millrace.internal.expr.Kernel.Role;
import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.expr.LambdaFunction;
import dev.millrace.internal.expr.Lazy;
import dev.millrace.internal.expr.UserCall;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Kernel} from a method's declaration. */
final class Kernels {
  private static final Set<Class<?>> ENVIRONMENT =
      Set.of(
          CallSite.class, ZoneId.class, FunctionContext.class, Expressions.class, UserCall.class);
  private static final int UNFIT = Integer.MAX_VALUE;

  private static final ClassValue<Map<String, List<Kernel>>> BY_NAME =
      new ClassValue<>() {
        @Override
        protected Map<String, List<Kernel>> computeValue(Class<?> owner) {
          return new ConcurrentHashMap<>();
        }
      };

  private Kernels() {}

  static Kernel of(Method method) {
    if (!Modifier.isStatic(method.getModifiers())
        || !Modifier.isPublic(method.getModifiers() & method.getDeclaringClass().getModifiers())) {
      throw new IllegalStateException(method + " must be public and static, in a public class");
    }
    SqlFunction function = method.getAnnotation(SqlFunction.class);
    return new Kernel(
        method,
        Stream.of(method.getParameters()).map(Kernels::input).toList(),
        function == null || function.deterministic());
  }

  /** The method of that name whose parameters carry the arguments most directly. */
  static Kernel find(Class<?> owner, String name, List<Expr> arguments) {
    return BY_NAME.get(owner).computeIfAbsent(name, unused -> named(owner, name)).stream()
        .filter(kernel -> distance(kernel, arguments) < UNFIT)
        .min(Comparator.comparingLong(kernel -> distance(kernel, arguments)))
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "No public static %s.%s takes %s"
                        .formatted(
                            owner.getName(),
                            name,
                            arguments.stream().map(argument -> argument.type().sql()).toList())));
  }

  private static List<Kernel> named(Class<?> owner, String name) {
    return Stream.of(owner.getMethods())
        .filter(
            method ->
                method.getName().equals(name)
                    && Modifier.isStatic(method.getModifiers())
                    && !Expr.class.isAssignableFrom(method.getReturnType()))
        .sorted(Comparator.comparing(Method::toString))
        .map(Kernels::of)
        .toList();
  }

  private static long distance(Kernel kernel, List<Expr> arguments) {
    long distance = 0;
    int position = 0;
    for (Input input : kernel.inputs()) {
      if (input.role() == Role.VARIADIC) {
        while (position < arguments.size()) {
          distance += distance(input, arguments.get(position++));
        }
      } else if (input.role().isArgument()) {
        distance +=
            position < arguments.size() ? distance(input, arguments.get(position++)) : UNFIT;
      }
    }
    return position == arguments.size() ? distance : UNFIT;
  }

  private static int distance(Input input, Expr argument) {
    if ((input.role() == Role.LAMBDA) != (argument instanceof LambdaFunction)) {
      return UNFIT;
    }
    Class<?> wanted = input.role() == Role.PREPARED ? Bytes.class : input.type();
    Class<?> given = Kernel.javaClass(argument.type());
    if (wanted == given || input.role() == Role.LAMBDA || input.role() == Role.LAZY) {
      return 0;
    }
    if ((wanted == long.class && given == int.class)
        || (wanted == double.class && given == float.class)) {
      return 1;
    }
    return wanted == Value.class || argument.type() == AtomicType.VOID ? 2 : UNFIT;
  }

  private static Input input(Parameter parameter) {
    Class<?> type = parameter.getType();
    AnnotatedType annotated = parameter.getAnnotatedType();
    if (annotated instanceof AnnotatedArrayType array) {
      annotated = array.getAnnotatedGenericComponentType();
    }
    return new Input(
        role(parameter),
        type.isArray() ? type.getComponentType() : type,
        annotated.isAnnotationPresent(Nullable.class));
  }

  private static Role role(Parameter parameter) {
    Class<?> type = parameter.getType();
    if (parameter.isAnnotationPresent(Scratch.class)) {
      return Role.SCRATCH;
    }
    if (parameter.isAnnotationPresent(Prepared.class)) {
      return Role.PREPARED;
    }
    if (ENVIRONMENT.contains(type)) {
      return Role.ENVIRONMENT;
    }
    if (type.isArray() || type == List.class) {
      return Role.VARIADIC;
    }
    return type == Lazy.class ? Role.LAZY : type == Lambda.class ? Role.LAMBDA : Role.VALUE;
  }
}
