package dev.millrace.internal.formats.avro;

import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The schema that Spark writes a value in when it is given none. */
final class DerivedSchema {
  private int names;

  private DerivedSchema() {}

  static Schema of(Expr value) {
    return new DerivedSchema().of(value.type(), value);
  }

  /**
   * Types do not say whether they hold NULL, so only constants and constructors are known not to.
   */
  private Schema of(DataType type, @Nullable Expr value) {
    Schema schema = withoutNull(type, value instanceof MakeRow made ? made.members() : List.of());
    return type == VOID || isNeverNull(value)
        ? schema
        : Schema.createUnion(schema, Schema.create(Schema.Type.NULL));
  }

  private static boolean isNeverNull(@Nullable Expr value) {
    return value instanceof MakeRow || (value instanceof Literal literal && !literal.isNull());
  }

  private Schema withoutNull(DataType type, List<Expr> members) {
    if (type instanceof StructType struct) {
      List<Schema.Field> fields = new ArrayList<>();
      for (int i = 0; i < struct.size(); i++) {
        fields.add(
            new Schema.Field(
                struct.name(i), of(struct.type(i), members.isEmpty() ? null : members.get(i))));
      }
      return Schema.createRecord("record" + names++, null, null, false, fields);
    }
    if (type instanceof ArrayType array) {
      return Schema.createArray(
          of(
              array.element(),
              !members.isEmpty()
                      && members.stream().allMatch(DerivedSchema::isNeverNull)
                      && members.stream()
                          .allMatch(
                              member ->
                                  member.children().stream().allMatch(DerivedSchema::isNeverNull))
                  ? members.get(0)
                  : null));
    }
    if (type instanceof MapType map) {
      return Schema.createMap(of(map.value(), null));
    }
    if (type instanceof DecimalType decimal) {
      int size = BigInteger.TEN.pow(decimal.precision()).bitLength() / Byte.SIZE + 1;
      return LogicalTypes.decimal(decimal.precision(), decimal.scale())
          .addToSchema(Schema.createFixed("fixed" + names++, null, null, size));
    }
    if (type instanceof IntervalType interval) {
      return Schema.create(interval.isYearMonth() ? Schema.Type.INT : Schema.Type.LONG);
    }
    return switch ((AtomicType) type) {
      case VOID -> Schema.create(Schema.Type.NULL);
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case TINYINT, SMALLINT, INT, DATE -> Schema.create(Schema.Type.INT);
      case BIGINT -> Schema.create(Schema.Type.LONG);
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case STRING -> Schema.create(Schema.Type.STRING);
      case BINARY -> Schema.create(Schema.Type.BYTES);
      case TIMESTAMP -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case TIMESTAMP_NTZ ->
          LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
    };
  }
}
