package dev.millrace.internal.python;

import static dev.millrace.internal.types.AtomicType.INT;

import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;

/** The Arrow type of each SQL type. A year-month interval is its number of months. */
final class ArrowTypes {
  private ArrowTypes() {}

  static List<Field> fields(StructType struct) {
    return struct.fields().stream().map(field -> field(field.name(), field.type(), true)).toList();
  }

  private static Field field(String name, DataType type, boolean nullable) {
    return new Field(name, new FieldType(nullable, arrowType(type), null), children(type));
  }

  private static List<Field> children(DataType type) {
    if (type instanceof MapType map) {
      return List.of(
          new Field(
              "entries",
              FieldType.notNullable(ArrowType.Struct.INSTANCE),
              List.of(field("key", map.key(), false), field("value", map.value(), true))));
    }
    if (type instanceof ArrayType array) {
      return List.of(field("element", array.element(), true));
    }
    return type instanceof StructType struct ? fields(struct) : List.of();
  }

  private static ArrowType arrowType(DataType type) {
    if (type instanceof AtomicType atomic) {
      return switch (atomic) {
        case VOID -> ArrowType.Null.INSTANCE;
        case BOOLEAN -> ArrowType.Bool.INSTANCE;
        case TINYINT -> new ArrowType.Int(Byte.SIZE, true);
        case SMALLINT -> new ArrowType.Int(Short.SIZE, true);
        case INT -> new ArrowType.Int(Integer.SIZE, true);
        case BIGINT -> new ArrowType.Int(Long.SIZE, true);
        case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
        case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
        case STRING -> ArrowType.Utf8.INSTANCE;
        case BINARY -> ArrowType.Binary.INSTANCE;
        case DATE -> new ArrowType.Date(DateUnit.DAY);
        case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
        case TIMESTAMP_NTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      };
    }
    if (type instanceof DecimalType decimal) {
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
    }
    if (type instanceof IntervalType interval) {
      return interval.isYearMonth() ? arrowType(INT) : new ArrowType.Duration(TimeUnit.MICROSECOND);
    }
    if (type instanceof MapType) {
      return new ArrowType.Map(false);
    }
    return type instanceof ArrayType ? ArrowType.List.INSTANCE : ArrowType.Struct.INSTANCE;
  }
}
