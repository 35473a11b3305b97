package dev.millrace.internal.codegen;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Kernel;
import dev.millrace.internal.expr.Kernel.Input;
import dev.millrace.internal.expr.Kernel.Role;
import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.expr.LambdaFunction;
import dev.millrace.internal.expr.Lazy;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.UserCall;
import dev.millrace.internal.row.Value;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Writes one call of a function's method. Arguments after a NULL that decides it are skipped. */
final class CallWriter {
  private static final String VALUE = ClassSource.nameOf(Value.class);

  private final ExpressionWriter expressions;
  private final ClassSource source;
  private final Accessors accessors;
  private final Call call;
  private final Scope scope;

  CallWriter(ExpressionWriter expressions, ClassSource source, Call call, Scope scope) {
    this.expressions = expressions;
    this.source = source;
    this.accessors = new Accessors(source);
    this.call = call;
    this.scope = scope;
  }

  Code write(List<Node> arguments) {
    List<Code> inputs = new ArrayList<>();
    int position = 0;
    for (Input input : call.kernel().inputs()) {
      inputs.add(
          switch (input.role()) {
            case VALUE -> admitNull(value(arguments.get(position), input.type()), input);
            case VARIADIC -> variadic(arguments.subList(position, arguments.size()), input);
            case PREPARED -> admitNull(prepared(arguments.get(position), input.type()), input);
            case LAZY -> callback(arguments.get(position), scope, "", Lazy.class);
            case LAMBDA -> lambda(arguments.get(position));
            case SCRATCH, ENVIRONMENT -> new Code("", Code.NEVER, supplied(input));
          });
      position += input.role().isArgument() ? 1 : 0;
    }
    return invoke(inputs);
  }

  private Code invoke(List<Code> inputs) {
    Method method = call.kernel().method();
    Class<?> returned = method.getReturnType();
    String result = source.newName("result");
    String body =
        "%s = %s.%s(%s);\n"
            .formatted(
                result,
                ClassSource.nameOf(method.getDeclaringClass()),
                method.getName(),
                inputs.stream().map(Code::value).collect(joining(", ")));
    String statements = Accessors.declare(returned, result);
    String isNull = returned.isPrimitive() ? Code.NEVER : "(%s == null)".formatted(result);
    if (returned.isPrimitive() && inputs.stream().anyMatch(Code::isNullable)) {
      isNull = source.newName("isNull");
      statements += "boolean %s = true;\n".formatted(isNull);
      body += ExpressionWriter.assign(isNull, "false");
    }
    for (int i = inputs.size() - 1; i >= 0; i--) {
      body = inputs.get(i).ifPresent(body);
    }
    if (returned == Value.class) {
      return accessors.readValue(statements + body, result, call.type());
    }
    Class<?> carrier = Kernel.javaClass(call.type());
    return new Code(
        statements + body,
        isNull,
        carrier == returned ? result : "((%s) %s)".formatted(ClassSource.nameOf(carrier), result));
  }

  private Code value(Node argument, Class<?> type) {
    return accessors.as(type, expressions.code(argument, scope), argument.type);
  }

  /** For a parameter that sees NULL, turns it into a null reference. */
  private Code admitNull(Code code, Input input) {
    if (!input.acceptsNull() || !code.isNullable()) {
      return code;
    }
    String name = source.newName("argument");
    return new Code(
        Accessors.declare(input.type(), name)
            + code.ifPresent(ExpressionWriter.assign(name, code.value())),
        Code.NEVER,
        name);
  }

  private Code variadic(List<Node> arguments, Input input) {
    int count = arguments.size();
    Class<?> element = input.type();
    String array = source.field(element.arrayType(), context -> Array.newInstance(element, count));
    List<String> steps = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Code code = admitNull(value(arguments.get(i), element), input);
      String stop = code.isNullable() ? "if (%s) return true;\n".formatted(code.isNull()) : "";
      steps.add("%s%s%s[%s] = %s;\n".formatted(code.statements(), stop, array, i, code.value()));
    }
    String isNull = source.newName("isNull");
    return new Code("boolean %s = %s;\n".formatted(isNull, source.steps(steps)), isNull, array);
  }

  private Code prepared(Node argument, Class<?> type) {
    Call site = call; // A lambda that held this writer would keep the whole source alive.
    if (argument.expression instanceof Literal literal && literal.value() instanceof String text) {
      return new Code(
          "",
          Code.NEVER,
          source.field(type, context -> site.site(context).preparer(type).apply(text)));
    }
    String cache =
        source.field(
            PreparedCache.class, context -> new PreparedCache(site.site(context).preparer(type)));
    Code text = value(argument, Bytes.class);
    return text.withValue(
        "((%s) %s.get(%s))".formatted(ClassSource.nameOf(type), cache, text.value()));
  }

  /** Each lambda gets fields of its own, because another may run in the middle of it. */
  private Code lambda(Node node) {
    LambdaFunction lambda = (LambdaFunction) node.expression;
    String counter = source.field(long.class);
    StringBuilder entry = new StringBuilder(counter).append("++;\n");
    List<String> parameters = new ArrayList<>();
    for (int i = 0; i < lambda.parameters().size(); i++) {
      parameters.add(source.field(Value.class));
      entry.append(ExpressionWriter.assign(parameters.get(i), "value" + "ABC".charAt(i)));
    }
    return callback(
        node.children.get(0),
        new Scope(scope, lambda.depth(), counter, parameters),
        entry.toString(),
        Lambda.class);
  }

  private Code callback(Node body, Scope bodyScope, String entry, Class<?> type) {
    Code code = accessors.as(Value.class, expressions.code(body, bodyScope), body.type);
    String result = source.newName("result");
    String evaluate =
        source.method(
            Value.class,
            "%s%sreturn %s;\n"
                .formatted(
                    Accessors.declare(Value.class, result),
                    code.ifPresent(ExpressionWriter.assign(result, code.value())),
                    result));
    String name = source.newName("Callback");
    source.add(
        "final class %s extends %s {\npublic %s apply(%3$s valueA, %3$s valueB, %3$s valueC) {\n%sreturn %s;\n}\n}\n"
            .formatted(name, ClassSource.nameOf(Callback.class), VALUE, entry, evaluate));
    String field = source.field(type);
    return new Code(
        "if (%1$s == null) %1$s = new %2$s();\n".formatted(field, name), Code.NEVER, field);
  }

  private String supplied(Input input) {
    Call site = call;
    Class<?> type = input.type();
    if (type == UserCall.class) {
      return source.field(type, context -> new UserCall(context.userFunctions().get().bind(site)));
    }
    if (input.role() == Role.SCRATCH) {
      String field = source.field(type, context -> site.site(context).newScratch(type));
      return type == BytesBuilder.class ? field + ".clear()" : field;
    }
    return source.field(
        type,
        context ->
            type == CallSite.class
                ? site.site(context)
                : type == ZoneId.class ? site.zone() : context);
  }
}
