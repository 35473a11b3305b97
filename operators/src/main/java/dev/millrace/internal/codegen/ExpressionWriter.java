package dev.millrace.internal.codegen;

import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.CaseWhen;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.IsNull;
import dev.millrace.internal.expr.Kernel;
import dev.millrace.internal.expr.LambdaParameter;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.expr.ShortCircuit.Kind;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import java.util.ArrayList;
import java.util.List;

/** Writes the Java source of the nodes of a graph. */
final class ExpressionWriter {
  /** Longer code moves to a method, so that a call with many long arguments still fits in one. */
  private static final int INLINE_CHARS = 1000;

  private final ClassSource source;
  private final Accessors accessors;
  private final String input;
  private final boolean inlinesIntegers;

  /**
   * @param input the field that holds the input row
   * @param inlinesIntegers whether whole numbers go in the source, where the JIT can use them
   */
  ExpressionWriter(ClassSource source, String input, boolean inlinesIntegers) {
    this.source = source;
    this.accessors = new Accessors(source);
    this.input = input;
    this.inlinesIntegers = inlinesIntegers;
  }

  /** The code of a node, which may be placed more than once only if the node is kept. */
  Code code(Node node, Scope from) {
    Scope scope = from.ownerOf(node);
    Code code = scope.written.get(node);
    if (code == null) {
      code = write(node, scope);
      if (node.isKept() || code.statements().length() > INLINE_CHARS) {
        code = moveToMethod(code, node, scope);
      }
      scope.written.put(node, code);
    }
    return code;
  }

  /** A row of the members. */
  Code row(List<Node> members, Scope scope) {
    String writer = source.field(RowWriter.class, context -> new RowWriter());
    List<String> steps = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      Node member = members.get(i);
      if (member.expression instanceof ColumnRef column) {
        steps.add("%s.copy(%s, %s, %s);\n".formatted(writer, i, input, column.index()));
      } else {
        Code code = code(member, scope);
        steps.add(code.ifPresent(Accessors.writeField(writer, i, member.type, code.value())));
      }
    }
    String row = source.newName("row");
    return new Code(
        "%1$s.start(%2$s);\n%3$s;\n%4$s %5$s = %1$s.finish();\n"
            .formatted(
                writer, members.size(), source.steps(steps), ClassSource.nameOf(Row.class), row),
        Code.NEVER,
        row);
  }

  /** Whether the condition is true, which is never NULL. */
  Code isTrue(Node condition, Scope scope) {
    Code code = accessors.as(boolean.class, code(condition, scope), condition.type);
    String holds = source.newName("holds");
    return new Code(
        Accessors.declare(boolean.class, holds) + code.ifPresent(assign(holds, code.value())),
        Code.NEVER,
        holds);
  }

  private Code write(Node node, Scope scope) {
    Expr expression = node.expression;
    if (expression instanceof Call call) {
      return new CallWriter(this, source, call, scope).write(node.children);
    }
    if (expression instanceof Literal literal) {
      return literal(literal);
    }
    if (expression instanceof ColumnRef column) {
      return new Code(
          "",
          "%s.isNull(%s)".formatted(input, column.index()),
          accessors.readField(input, column.index(), node.type));
    }
    if (expression instanceof LambdaParameter parameter) {
      return accessors.readValue("", scope.parameters.get(parameter.position()), node.type);
    }
    if (expression instanceof MakeRow) {
      return row(node.children, scope);
    }
    if (expression instanceof CaseWhen) {
      return caseWhen(node, scope);
    }
    Node child = node.children.get(0);
    Code first = code(child, scope);
    if (expression instanceof ShortCircuit operator) {
      Code second = code(node.children.get(1), scope);
      return operator.kind() == Kind.COALESCE
          ? coalesce(first, second, node.type)
          : logic(operator.kind(), first, second);
    }
    if (expression instanceof GetField field) {
      return field(first, field.index(), node.type);
    }
    if (expression instanceof Retype) {
      return accessors.as(Kernel.javaClass(node.type), first, child.type);
    }
    if (expression instanceof IsNull) {
      String isNull = source.newName("isNull");
      return new Code(
          "%sboolean %s = %s;\n".formatted(first.statements(), isNull, first.isNull()),
          Code.NEVER,
          isNull);
    }
    throw new IllegalArgumentException("Cannot compile a " + expression.getClass().getName());
  }

  private Code literal(Literal literal) {
    Carrier carrier = literal.type().carrier();
    if (inlinesIntegers
        && !literal.isNull()
        && (carrier == Carrier.INT || carrier == Carrier.LONG)) {
      return new Code(
          "",
          Code.NEVER,
          "(%s%s)".formatted(literal.row().getLong(0), carrier == Carrier.LONG ? "L" : ""));
    }
    return accessors.constant(literal);
  }

  private Code field(Code struct, int index, DataType type) {
    String row = source.newName("row");
    return new Code(
        Accessors.declare(Row.class, row) + struct.ifPresent(assign(row, struct.value())),
        "(%1$s == null || %1$s.isNull(%2$s))".formatted(row, index),
        accessors.readField(row, index, type));
  }

  private Code logic(Kind kind, Code left, Code right) {
    String isNull = source.newName("isNull");
    String decided = source.newName("decided");
    String not = kind == Kind.AND ? "!" : "";
    String rightIsNull = source.newName("isNull");
    String statements =
        Accessors.declare(boolean.class, decided)
            + left.ifPresent(assign(decided, not + left.value()))
            + "boolean %s = %s;\nif (!%s) {\n".formatted(isNull, left.isNull(), decided)
            + right.ifPresent(assign(decided, not + right.value()))
            + "boolean %1$s = %2$s;\n%3$s = !%4$s && (%3$s || %1$s);\n}\n"
                .formatted(rightIsNull, right.isNull(), isNull, decided);
    return new Code(statements, isNull, "(%s%s)".formatted(not, decided));
  }

  private Code coalesce(Code left, Code right, DataType type) {
    Code result = new Code("", source.newName("isNull"), source.newName("value"));
    return new Code(
        "%sboolean %s = true;\n%sif (%2$s) {\n%s}\n"
            .formatted(
                Accessors.declare(Kernel.javaClass(type), result.value()),
                result.isNull(),
                store(left, result),
                store(right, result)),
        result.isNull(),
        result.value());
  }

  private Code caseWhen(Node node, Scope scope) {
    Code result =
        new Code("", source.field(boolean.class), source.field(Kernel.javaClass(node.type)));
    int branches = node.children.size() / 2;
    List<String> steps = new ArrayList<>();
    for (int i = 0; i < branches; i++) {
      Code value = code(node.children.get(branches + i), scope);
      Code holds = isTrue(node.children.get(i), scope);
      steps.add(
          "%sif (%s) {\n%sreturn true;\n}\n"
              .formatted(holds.statements(), holds.value(), store(value, result)));
    }
    steps.add(store(code(node.children.get(2 * branches), scope), result));
    return new Code(
        "%s = true;\n%s;\n".formatted(result.isNull(), source.steps(steps)),
        result.isNull(),
        result.value());
  }

  /** A kept value is stamped only once it is complete, so one that failed is tried again. */
  private Code moveToMethod(Code code, Node node, Scope scope) {
    String value = source.field(Kernel.javaClass(node.type));
    String isNull = code.isNullable() ? source.field(boolean.class) : Code.NEVER;
    String body =
        code.ifPresent(assign(value, code.value()))
            + (code.isNullable() ? assign(isNull, code.isNull()) : "");
    if (!node.isKept()) {
      return new Code(source.method(void.class, body) + ";\n", isNull, value);
    }
    String stamp = source.field(long.class);
    String now = node.isConstant() ? "1L" : scope.counter;
    return new Code(
        "if (%s != %s) %s;\n"
            .formatted(stamp, now, source.method(void.class, body + assign(stamp, now))),
        isNull,
        value);
  }

  /** Puts a value that is not NULL in the variables of {@code result}. */
  private static String store(Code code, Code result) {
    return code.ifPresent(assign(result.value(), code.value()) + assign(result.isNull(), "false"));
  }

  static String assign(String variable, String value) {
    return "%s = %s;\n".formatted(variable, value);
  }
}
