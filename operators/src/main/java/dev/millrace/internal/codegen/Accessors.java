package dev.millrace.internal.codegen;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Kernel;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;

/** The source that moves a value of each type in and out of a {@link Row} or a {@link Value}. */
final class Accessors {
  private final ClassSource source;

  Accessors(ClassSource source) {
    this.source = source;
  }

  /** What a variable of the class holds while its value is NULL. */
  static String zero(Class<?> type) {
    return type == boolean.class
        ? "false"
        : "((%s) %s)".formatted(ClassSource.nameOf(type), type.isPrimitive() ? "0" : "null");
  }

  /** Declares a local variable at its zero. */
  static String declare(Class<?> type, String name) {
    return "%s %s = %s;\n".formatted(ClassSource.nameOf(type), name, zero(type));
  }

  /** The code with its value as a Java class that can carry its type. */
  Code as(Class<?> target, Code code, DataType type) {
    if (type == AtomicType.VOID) {
      return code.withValue(zero(target));
    }
    if (target == Value.class) {
      return code.withValue(
          "%s.set%s(%s)"
              .formatted(
                  source.field(Value.class, context -> new Value()), suffix(type), code.value()));
    }
    return target == Kernel.javaClass(type)
        ? code
        : code.withValue("((%s) %s)".formatted(ClassSource.nameOf(target), code.value()));
  }

  String readField(String row, int index, DataType type) {
    return "%s.get%s(%s%s)"
        .formatted(
            row,
            suffix(type),
            index,
            switch (type.carrier()) {
              case BYTES -> ", " + source.field(Bytes.class, context -> new Bytes());
              case DECIMAL, ROW -> ", " + viewArguments(type);
              default -> "";
            });
  }

  /** The value in a variable of the class {@link Value}. */
  Code readValue(String statements, String variable, DataType type) {
    return new Code(
        statements,
        "(%s == null)".formatted(variable),
        "%s.get%s(%s)".formatted(variable, suffix(type), viewArguments(type)));
  }

  static String writeField(String writer, int index, DataType type, String value) {
    return "%s.set%s(%s, %s);\n".formatted(writer, suffix(type), index, value);
  }

  /** A constant that is passed to the class, so that it is no part of the source. */
  Code constant(Literal literal) {
    Class<?> type = Kernel.javaClass(literal.type());
    if (literal.isNull()) {
      return new Code("", source.field(boolean.class, context -> true), zero(type));
    }
    return new Code(
        "", Code.NEVER, source.field(type, context -> carried(literal.row(), literal.type())));
  }

  private static Object carried(Row row, DataType type) {
    return switch (type.carrier()) {
      case BOOLEAN -> Boolean.valueOf(row.getBoolean(0));
      case INT -> Integer.valueOf(row.getInt(0));
      case LONG -> Long.valueOf(row.getLong(0));
      case FLOAT -> Float.valueOf(row.getFloat(0));
      case DOUBLE -> Double.valueOf(row.getDouble(0));
      case DECIMAL -> row.getDecimal(0, ((DecimalType) type).scale(), new Decimal());
      case BYTES -> row.getBytes(0, new Bytes());
      case ROW -> row.getRow(0, new Row());
    };
  }

  private String viewArguments(DataType type) {
    if (type instanceof DecimalType decimal) {
      return "%s, %s"
          .formatted(decimal.scale(), source.field(Decimal.class, context -> new Decimal()));
    }
    return type.carrier() == Carrier.ROW ? source.field(Row.class, context -> new Row()) : "";
  }

  private static String suffix(DataType type) {
    String name = Kernel.javaClass(type).getSimpleName();
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }
}
