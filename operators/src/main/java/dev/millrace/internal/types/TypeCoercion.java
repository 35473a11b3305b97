package dev.millrace.internal.types;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spark's ANSI rules for the type that values of different types meet in. */
public final class TypeCoercion {
  private TypeCoercion() {}

  public static boolean isIntegral(DataType type) {
    return type instanceof AtomicType atomic && atomic.isIntegral();
  }

  public static boolean isFloating(DataType type) {
    return type == AtomicType.FLOAT || type == AtomicType.DOUBLE;
  }

  public static boolean isNumeric(DataType type) {
    return isIntegral(type) || isFloating(type) || type instanceof DecimalType;
  }

  public static boolean isDatetime(DataType type) {
    return type == AtomicType.DATE
        || type == AtomicType.TIMESTAMP
        || type == AtomicType.TIMESTAMP_NTZ;
  }

  /** The decimal type that Spark uses for a numeric type. */
  public static DecimalType decimalFor(DataType numeric) {
    if (numeric instanceof DecimalType decimal) {
      return decimal;
    }
    return switch ((AtomicType) numeric) {
      case TINYINT -> new DecimalType(3, 0);
      case SMALLINT -> new DecimalType(5, 0);
      case INT -> new DecimalType(10, 0);
      case BIGINT -> new DecimalType(20, 0);
      case FLOAT -> new DecimalType(14, 7);
      case DOUBLE -> new DecimalType(30, 15);
      default -> throw new IllegalArgumentException("Not numeric: " + numeric);
    };
  }

  /** The least common type, where a string gives way to any other simple type; VOID for none. */
  public static Optional<DataType> common(List<DataType> types) {
    return common(types, true);
  }

  /** The least common type, where a string meets only strings. */
  public static Optional<DataType> commonWithoutStrings(List<DataType> types) {
    return common(types, false);
  }

  private static Optional<DataType> common(List<DataType> types, boolean parseStrings) {
    DataType common = AtomicType.VOID;
    for (DataType type : types) {
      common = wider(common, type, parseStrings);
      if (common == null) {
        return Optional.empty();
      }
    }
    return Optional.of(common);
  }

  private static @Nullable DataType wider(DataType left, DataType right, boolean parseStrings) {
    if (left.equals(right) || right == AtomicType.VOID) {
      return left;
    }
    if (left == AtomicType.VOID) {
      return right;
    }
    if (isNumeric(left) && isNumeric(right)) {
      return widerNumber(left, right);
    }
    if (isDatetime(left) && isDatetime(right)) {
      return left == AtomicType.TIMESTAMP || right == AtomicType.TIMESTAMP
          ? AtomicType.TIMESTAMP
          : AtomicType.TIMESTAMP_NTZ;
    }
    if (left == AtomicType.STRING || right == AtomicType.STRING) {
      return parseStrings ? forString(left == AtomicType.STRING ? right : left) : null;
    }
    if (left instanceof IntervalType a
        && right instanceof IntervalType b
        && a.isYearMonth() == b.isYearMonth()) {
      return new IntervalType(
          Collections.min(List.of(a.start(), b.start())),
          Collections.max(List.of(a.end(), b.end())));
    }
    return left.carrier() == Carrier.ROW && left.getClass() == right.getClass()
        ? widerMembers(left, right, parseStrings)
        : null;
  }

  private static @Nullable DataType forString(DataType other) {
    if (isNumeric(other)) {
      return isIntegral(other) ? AtomicType.BIGINT : AtomicType.DOUBLE;
    }
    return other instanceof AtomicType ? other : null;
  }

  private static DataType widerNumber(DataType left, DataType right) {
    if (isFloating(left) || isFloating(right)) {
      return AtomicType.DOUBLE;
    }
    if (left instanceof AtomicType a && right instanceof AtomicType b) {
      return a.compareTo(b) > 0 ? a : b;
    }
    DecimalType a = decimalFor(left);
    DecimalType b = decimalFor(right);
    int wholeDigits = Math.max(a.precision() - a.scale(), b.precision() - b.scale());
    // Past the greatest precision, the fraction gives way to the whole digits.
    int scale = Math.min(Math.max(a.scale(), b.scale()), DecimalType.MAX_PRECISION - wholeDigits);
    return new DecimalType(wholeDigits + scale, scale);
  }

  private static @Nullable DataType widerMembers(
      DataType left, DataType right, boolean parseStrings) {
    List<DataType> lefts = left.memberTypes();
    List<DataType> rights = right.memberTypes();
    if (lefts.size() != rights.size()) {
      return null;
    }
    List<DataType> members = new ArrayList<>();
    for (int i = 0; i < lefts.size(); i++) {
      DataType member = wider(lefts.get(i), rights.get(i), parseStrings);
      if (member == null
          || (left instanceof StructType a
              && !a.name(i).equalsIgnoreCase(((StructType) right).name(i)))) {
        return null;
      }
      members.add(member);
    }
    return left.withMemberTypes(members);
  }
}
