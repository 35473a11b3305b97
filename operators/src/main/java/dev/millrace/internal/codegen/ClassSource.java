package dev.millrace.internal.codegen;

import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.RowFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Collects the members of a generated class, and the objects that its fields start with. */
final class ClassSource {
  static final String CLASS_NAME = "CompiledExpressions";

  /**
   * Our source takes more chars than its bytecode takes bytes, so this keeps methods well below the
   * 8,000 bytes past which HotSpot only interprets them.
   */
  private static final int METHOD_CHARS = 4000;

  private final StringBuilder members = new StringBuilder();
  private final Map<String, Function<FunctionContext, Object>> initialValues = new HashMap<>();
  private int names;

  static String nameOf(Class<?> type) {
    return type.getCanonicalName();
  }

  String newName(String prefix) {
    return prefix + names++;
  }

  String field(Class<?> type) {
    String name = newName("field");
    add("public %s %s;\n".formatted(nameOf(type), name));
    return name;
  }

  /** A field that is set once for each task. */
  String field(Class<?> type, Function<FunctionContext, Object> initialValue) {
    String name = field(type);
    initialValues.put(name, initialValue);
    return name;
  }

  /** Adds a method without parameters and returns a call of it. */
  String method(Class<?> result, String body) {
    String name = newName("method");
    add("%s %s() {\n%s}\n".formatted(nameOf(result), name, body));
    return name + "()";
  }

  /**
   * Spreads any number of independent steps over small methods. Returns a call that runs them in
   * order until one says {@code return true}, and tells whether one did.
   */
  String steps(List<String> steps) {
    List<String> calls = new ArrayList<>();
    StringBuilder body = new StringBuilder();
    for (String step : steps) {
      if (!body.isEmpty() && body.length() + step.length() > METHOD_CHARS) {
        calls.add(method(boolean.class, body + "return false;\n"));
        body.setLength(0);
      }
      body.append("{\n").append(step).append("}\n");
    }
    calls.add(method(boolean.class, body + "return false;\n"));
    return calls.size() == 1
        ? calls.get(0)
        : steps(calls.stream().map("if (%s) return true;\n"::formatted).toList());
  }

  void add(String member) {
    members.append(member);
  }

  String text() {
    return "public final class %s implements %s {\n%s}\n"
        .formatted(CLASS_NAME, nameOf(RowFunction.class), members);
  }

  Map<String, Function<FunctionContext, Object>> initialValues() {
    return initialValues;
  }
}
