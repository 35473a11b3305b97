package dev.millrace.internal.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Kernel;
import dev.millrace.internal.expr.Kernel.Input;
import dev.millrace.internal.expr.Kernel.Role;
import dev.millrace.internal.expr.LambdaFunction;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Reflection;
import dev.millrace.internal.function.Signature.Slot;
import dev.millrace.internal.function.TypePattern.LambdaOf;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** How well one signature takes the arguments of a call, and the call that it makes of them. */
final class Overload {
  private final Signature signature;
  private final List<Expr> arguments;
  private final TypeBindings bindings = new TypeBindings();
  private long cost;

  /** How many arguments fit before one does not. */
  private int fitting;

  private boolean variablesConflict;

  private Overload(Signature signature, List<Expr> arguments) {
    this.signature = signature;
    this.arguments = arguments;
    for (int i = 0; i < arguments.size(); i++) {
      TypePattern pattern = signature.slot(i).pattern();
      if (!(arguments.get(i) instanceof UntypedLambda)) {
        variablesConflict |= !bindings.bind(pattern, arguments.get(i).type());
      }
    }
    while (fitting < arguments.size()
        && fit(signature.slot(fitting).pattern(), arguments.get(fitting))) {
      fitting++;
    }
  }

  /** The overload that needs the cheapest implicit casts. */
  static Overload choose(String name, List<Signature> signatures, List<Expr> arguments) {
    List<Overload> overloads =
        signatures.stream()
            .filter(signature -> signature.takes(arguments.size()))
            .map(signature -> new Overload(signature, arguments))
            .toList();
    if (overloads.isEmpty()) {
      throw TypeErrors.wrongArgumentCount(
          name,
          signatures.stream()
              .map(Signature::describeCount)
              .distinct()
              .sorted()
              .collect(joining(" or ")),
          arguments.size());
    }
    return overloads.stream()
        .filter(overload -> overload.fitting == arguments.size() && !overload.variablesConflict)
        .min(Comparator.comparingLong(overload -> overload.cost))
        .orElseThrow(() -> mismatch(name, overloads, arguments));
  }

  private static AnalysisException mismatch(
      String name, List<Overload> overloads, List<Expr> arguments) {
    if (arguments.size() == 2 && !Character.isLetter(name.charAt(0))) {
      return TypeErrors.wrongOperands(name, arguments.get(0).type(), arguments.get(1).type());
    }
    int position = overloads.stream().mapToInt(overload -> overload.fitting).max().orElseThrow();
    List<Overload> nearest =
        overloads.stream().filter(overload -> overload.fitting == position).toList();
    if (nearest.stream().anyMatch(overload -> overload.variablesConflict)) {
      return TypeErrors.differentTypes(
          name,
          arguments.stream()
              .filter(argument -> !(argument instanceof UntypedLambda))
              .map(Expr::type)
              .toList());
    }
    String expected =
        nearest.stream()
            .map(overload -> overload.signature.slot(position).pattern().describe())
            .distinct()
            .collect(joining(" or "));
    return TypeErrors.unexpectedInput(name, position, expected, arguments.get(position));
  }

  private boolean fit(TypePattern pattern, Expr argument) {
    if (pattern instanceof LambdaOf) {
      return true;
    }
    DataType target =
        argument instanceof UntypedLambda ? null : bindings.target(pattern, argument.type());
    if (target == null || lacksElementType(pattern, argument)) {
      return false;
    }
    // Where no cast tells overloads apart, the one that names the type more closely wins.
    int vagueness =
        pattern instanceof TypePattern.Exact
            ? 0
            : pattern == TypePattern.Family.ANY || pattern instanceof TypePattern.Variable ? 2 : 1;
    cost += ImplicitCasts.cost(argument.type(), target) + vagueness;
    return true;
  }

  /** A bare NULL as the collection would leave a lambda's parameters without types. */
  private boolean lacksElementType(TypePattern pattern, Expr argument) {
    return argument.type() == AtomicType.VOID
        && pattern instanceof TypePattern.Container
        && signature.slots().stream().anyMatch(slot -> slot.pattern() instanceof LambdaOf);
  }

  Expr build(Expressions sql, String name) {
    List<Expr> typed = new ArrayList<>(arguments);
    for (int i = 0; i < signature.slots().size() || i < arguments.size(); i++) {
      Slot slot = signature.slot(i);
      if (i >= arguments.size()) {
        if (slot.defaultText() != null) {
          typed.add(defaultValue(sql, slot.pattern(), slot.defaultText()));
        }
      } else if (slot.pattern() instanceof LambdaOf lambda) {
        typed.set(i, lambda(sql, name, i, lambda, typed));
      } else {
        Expr value = cast(sql, name, i, slot.pattern(), arguments.get(i));
        int position = i;
        typed.set(
            i,
            slot.constant()
                ? sql.fold(value).orElseThrow(() -> TypeErrors.notConstant(name, position))
                : value);
      }
    }
    if (signature.isRewrite()) {
      return rewrite(sql, typed);
    }
    String canonical = signature.function().name();
    CallSite site =
        new CallSite(canonical, typed, AtomicType.VOID, sql.zone(), FunctionContext.DETACHED);
    return sql.checkedCall(
        canonical, signature.kernel(), typed, signature.resultType(site, bindings));
  }

  private Expr cast(Expressions sql, String name, int position, TypePattern pattern, Expr value) {
    DataType target = bindings.target(pattern, value.type());
    if (target == null) {
      String expected =
          pattern instanceof TypePattern.Variable
              ? bindings.resolve(pattern, arguments).sql()
              : pattern.describe();
      throw TypeErrors.unexpectedInput(name, position, expected, value);
    }
    return sql.cast(value, target);
  }

  private Expr defaultValue(Expressions sql, TypePattern pattern, String text) {
    Expr value =
        text.equals("NULL")
            ? Literal.of(null, AtomicType.VOID)
            : Literal.of(text, AtomicType.STRING);
    DataType type = bindings.target(pattern, value.type());
    return sql.fold(
            sql.cast(
                value,
                type != null ? type : requireNonNull(bindings.target(pattern, AtomicType.VOID))))
        .orElseThrow();
  }

  /** As in Spark, a plain expression stands for a lambda that ignores its parameters. */
  private Expr lambda(
      Expressions sql, String name, int position, LambdaOf pattern, List<Expr> typed) {
    Expr argument = arguments.get(position);
    if (argument instanceof LambdaFunction already) {
      bindings.bindFree(pattern.result(), already.type());
      return already;
    }
    UntypedLambda lambda =
        argument instanceof UntypedLambda untyped
            ? untyped
            : new UntypedLambda(pattern.required(), parameters -> argument);
    int count = lambda.parameterCount();
    int most = pattern.parameters().size();
    if (count < pattern.required() || count > most) {
      throw new AnalysisException(
          "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH",
          "The number of parameters of the lambda of `%s` must be %s, but it is %d."
              .formatted(
                  name,
                  pattern.required() == most
                      ? Integer.toString(most)
                      : pattern.required() + " to " + most,
                  count));
    }
    return sql.lambda(
        pattern.parameters().stream()
            .limit(count)
            .map(parameter -> bindings.resolve(parameter, typed))
            .toList(),
        parameters -> {
          Expr body = lambda.body().apply(parameters);
          if (body.type() == AtomicType.STRING
              && pattern.result() instanceof TypePattern.Exact exact
              && exact.type() == AtomicType.BOOLEAN) {
            throw TypeErrors.unexpectedInput(name, position, exact.describe(), body);
          }
          bindings.bindFree(pattern.result(), body.type());
          return cast(sql, name, position, pattern.result(), body);
        });
  }

  private Expr rewrite(Expressions sql, List<Expr> typed) {
    List<Object> inputs = new ArrayList<>();
    int position = 0;
    for (Input input : signature.kernel().inputs()) {
      if (input.role() == Role.ENVIRONMENT) {
        inputs.add(sql);
      } else {
        inputs.add(
            input.role() == Role.VARIADIC
                ? List.copyOf(typed.subList(position, typed.size()))
                : typed.get(position++));
      }
    }
    Expr result = (Expr) Reflection.call(signature.kernel().method(), inputs.toArray());
    if (!signature.function().deterministic() && result instanceof Call call) {
      return new Call(
          call.name(),
          new Kernel(call.kernel().method(), call.kernel().inputs(), false),
          call.arguments(),
          call.type(),
          call.zone());
    }
    return result;
  }
}
