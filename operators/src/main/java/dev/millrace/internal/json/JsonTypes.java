package dev.millrace.internal.json;

import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Merges the types of JSON values. VOID says nothing, and STRING takes any JSON. */
final class JsonTypes {
  private JsonTypes() {}

  /** The type for values that have one type or the other. */
  static DataType either(DataType left, DataType right) {
    if (TypeCoercion.isNumeric(left) && TypeCoercion.isNumeric(right)) {
      DataType common = TypeCoercion.common(List.of(left, right)).orElseThrow();
      boolean losesDigits =
          common instanceof DecimalType decimal
              && decimal.scale()
                  < Math.max(
                      TypeCoercion.decimalFor(left).scale(),
                      TypeCoercion.decimalFor(right).scale());
      return losesDigits ? DOUBLE : common;
    }
    return merge(left, right, JsonTypes::either);
  }

  /** The type for values that fit two descriptions, of which one may be more exact. */
  static DataType both(DataType left, DataType right) {
    if (left == STRING && right != VOID) {
      return right;
    }
    if (right == STRING && left != VOID) {
      return left;
    }
    if (TypeCoercion.isNumeric(left) && TypeCoercion.isNumeric(right)) {
      return left == DOUBLE ? right : left;
    }
    if (left instanceof MapType && right instanceof StructType) {
      return right.equals(StructType.EMPTY) ? left : right;
    }
    if (left instanceof StructType && right instanceof MapType) {
      return both(right, left);
    }
    return merge(left, right, JsonTypes::both);
  }

  private static DataType merge(DataType left, DataType right, BinaryOperator<DataType> members) {
    if (left == VOID || right == VOID) {
      return left == VOID ? right : left;
    }
    if (left instanceof StructType a && right instanceof StructType b) {
      Map<String, DataType> fields = new LinkedHashMap<>();
      a.concat(b).fields().forEach(field -> fields.merge(field.name(), field.type(), members));
      return StructType.of(List.copyOf(fields.keySet()), List.copyOf(fields.values()));
    }
    if (left instanceof ArrayType a && right instanceof ArrayType b) {
      return new ArrayType(members.apply(a.element(), b.element()));
    }
    if (left instanceof MapType a && right instanceof MapType b) {
      return new MapType(STRING, members.apply(a.value(), b.value()));
    }
    return left.equals(right) ? left : STRING;
  }
}
