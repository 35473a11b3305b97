package dev.millrace.internal.cast;

import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.TINYINT;
import static dev.millrace.internal.types.AtomicType.VOID;
import static dev.millrace.internal.types.TypeCoercion.isDatetime;
import static dev.millrace.internal.types.TypeCoercion.isIntegral;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.Integrals;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Picks the method for a cast that {@link CastTable} allows. Methods are named after the two kinds
 * of type, as in {@code decimalToIntegral}.
 */
final class CastBuilder {
  private final Expressions sql;
  private final boolean orNull;

  CastBuilder(Expressions sql, boolean orNull) {
    this.sql = sql;
    this.orNull = orNull;
  }

  Expr build(Expr value, DataType to) {
    DataType from = value.type();
    if (from.equals(to)) {
      return value;
    }
    if (from == VOID) {
      return Literal.of(null, to);
    }
    if (isStoredAlike(from, to)) {
      return new Retype(value, to);
    }
    if (to == STRING) {
      return invoke(TextCasts.class, "print", to, value);
    }
    if (from.carrier() == Carrier.ROW) {
      return container(value, to);
    }
    if (from == STRING) {
      return SpecialDatetimes.of(value, to, sql.zone())
          .map(moment -> build(moment, to))
          .orElseGet(() -> invoke(TextCasts.class, method(from, to), to, value));
    }
    if (from == BOOLEAN) {
      return build(invoke(NumberCasts.class, "booleanToIntegral", TINYINT, value), to);
    }
    if (from == AtomicType.FLOAT && to != AtomicType.DOUBLE) {
      return build(build(value, AtomicType.DOUBLE), to);
    }
    if (from == TIMESTAMP && to == AtomicType.FLOAT) {
      return build(build(value, AtomicType.DOUBLE), to);
    }
    return invoke(owner(from, to), method(from, to), to, value);
  }

  private Expr container(Expr value, DataType to) {
    List<DataType> sources = value.type().memberTypes();
    List<DataType> targets = to.memberTypes();
    if (to instanceof StructType) {
      Expr rebuild =
          lambda(
              value.type(),
              struct ->
                  new MakeRow(
                      IntStream.range(0, targets.size())
                          .mapToObj(i -> build(new GetField(struct, i), targets.get(i)))
                          .toList(),
                      to));
      return invoke(ContainerCasts.class, "struct", to, value, rebuild);
    }
    Expr first = lambda(sources.get(0), member -> build(member, targets.get(0)));
    return to instanceof ArrayType
        ? invoke(ContainerCasts.class, "array", to, value, first)
        : invoke(
            ContainerCasts.class,
            "map",
            to,
            value,
            first,
            lambda(sources.get(1), member -> build(member, targets.get(1))));
  }

  private Expr lambda(DataType parameter, UnaryOperator<Expr> body) {
    return sql.lambda(List.of(parameter), parameters -> body.apply(parameters.get(0)));
  }

  private Expr invoke(Class<?> owner, String method, DataType type, Expr... arguments) {
    return sql.invoke(orNull ? CastTarget.TRY_CAST : "cast", owner, method, type, arguments);
  }

  private static boolean isStoredAlike(DataType from, DataType to) {
    if (from.equals(to) || (from == STRING && to == BINARY) || (from == BINARY && to == STRING)) {
      return true;
    }
    if (isIntegral(from) && isIntegral(to)) {
      return Integrals.max(from) <= Integrals.max(to);
    }
    if (from instanceof DecimalType narrow && to instanceof DecimalType wide) {
      return narrow.scale() == wide.scale() && narrow.precision() <= wide.precision();
    }
    List<DataType> sources = from.memberTypes();
    return from.carrier() == Carrier.ROW
        && to.carrier() == Carrier.ROW
        && IntStream.range(0, sources.size())
            .allMatch(i -> isStoredAlike(sources.get(i), to.memberTypes().get(i)));
  }

  private static Class<?> owner(DataType from, DataType to) {
    if (from instanceof IntervalType || to instanceof IntervalType) {
      return IntervalCasts.class;
    }
    return isDatetime(from) || isDatetime(to) ? DatetimeCasts.class : NumberCasts.class;
  }

  private static String method(DataType from, DataType to) {
    String source = kind(from);
    return Character.toLowerCase(source.charAt(0)) + source.substring(1) + "To" + kind(to);
  }

  private static String kind(DataType type) {
    if (!(type instanceof AtomicType atomic)) {
      return type instanceof DecimalType ? "Decimal" : "Interval";
    }
    return switch (atomic) {
      case TINYINT, SMALLINT, INT, BIGINT -> "Integral";
      case BOOLEAN -> "Boolean";
      case FLOAT -> "Float";
      case DOUBLE -> "Double";
      case STRING -> "String";
      case DATE -> "Date";
      case TIMESTAMP -> "Timestamp";
      case TIMESTAMP_NTZ -> "Local";
      case VOID, BINARY -> throw new IllegalArgumentException("No method casts " + type.sql());
    };
  }
}
