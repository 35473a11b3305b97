package dev.millrace.internal.formats.protobuf;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.SMALLINT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.TINYINT;
import static dev.millrace.internal.types.AtomicType.VOID;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds messages from structs, whose fields are matched by name in any letter case. */
final class MessageMapping {
  private interface Getter {
    Object get(Row row, int index);
  }

  private final Descriptor message;
  private final List<FieldDescriptor> fields = new ArrayList<>();
  private final List<Getter> getters = new ArrayList<>();
  private final List<FieldDescriptor> required;

  MessageMapping(StructType type, Descriptor message) {
    this.message = message;
    required = message.getFields().stream().filter(FieldDescriptor::isRequired).toList();
    for (StructType.Field column :
        (type.equals(RowMapping.PLACEHOLDER) ? StructType.EMPTY : type).fields()) {
      FieldDescriptor field = field(column.name());
      if (fields.contains(field)) {
        throw mismatch("two columns are named `%s`".formatted(column.name()));
      }
      fields.add(field);
      getters.add(getter(field, column.type()));
    }
    for (FieldDescriptor field : required) {
      if (!field.hasDefaultValue() && !fields.contains(field)) {
        throw mismatch("no column fills the required field `%s`".formatted(field.getName()));
      }
    }
  }

  Message toMessage(Row row) {
    DynamicMessage.Builder builder = DynamicMessage.newBuilder(message);
    for (int i = 0; i < fields.size(); i++) {
      if (!row.isNull(i)) {
        builder.setField(fields.get(i), getters.get(i).get(row, i));
      }
    }
    for (FieldDescriptor field : required) {
      if (!builder.hasField(field)) {
        if (!field.hasDefaultValue()) {
          throw nullIn(field);
        }
        builder.setField(field, field.getDefaultValue());
      }
    }
    return builder.build();
  }

  private FieldDescriptor field(String name) {
    FieldDescriptor exact = message.findFieldByName(name);
    return exact != null
        ? exact
        : message.getFields().stream()
            .filter(field -> field.getName().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    mismatch(
                        "it has no field `%s`, only %s"
                            .formatted(
                                name,
                                message.getFields().stream()
                                    .map(FieldDescriptor::getName)
                                    .toList())));
  }

  private Getter getter(FieldDescriptor field, DataType type) {
    if (type == VOID || !field.isRepeated()) {
      return single(field, type);
    }
    if (field.isMapField() && type instanceof MapType map) {
      return entries(field, map);
    }
    if (!(type instanceof ArrayType array)) {
      throw mismatch(field, type);
    }
    Getter element = single(field, array.element());
    return (row, index) -> {
      Row elements = members(field, row, index);
      return IntStream.range(0, elements.size()).mapToObj(i -> element.get(elements, i)).toList();
    };
  }

  private Getter entries(FieldDescriptor field, MapType type) {
    Descriptor entry = field.getMessageType();
    FieldDescriptor keyField = entry.getFields().get(0);
    FieldDescriptor valueField = entry.getFields().get(1);
    Getter key = single(keyField, type.key());
    Getter value = single(valueField, type.value());
    return (row, index) -> {
      Row entries = members(field, row, index);
      return IntStream.range(0, entries.size() / 2)
          .mapToObj(
              i ->
                  DynamicMessage.newBuilder(entry)
                      .setField(keyField, key.get(entries, 2 * i))
                      .setField(valueField, value.get(entries, 2 * i + 1))
                      .build())
          .toList();
    };
  }

  private Getter single(FieldDescriptor field, DataType type) {
    if (type == VOID) {
      return (row, index) -> {
        throw nullIn(field);
      };
    }
    Getter getter =
        switch (field.getJavaType()) {
          case BOOLEAN -> type == AtomicType.BOOLEAN ? Row::getBoolean : null;
          case FLOAT -> type == AtomicType.FLOAT ? Row::getFloat : null;
          case DOUBLE -> type == AtomicType.DOUBLE ? Row::getDouble : null;
          case STRING -> type == STRING ? MessageMapping::text : null;
          case BYTE_STRING ->
              type == BINARY
                  ? (row, index) -> ByteString.copyFrom(row.getBytes(index, new Bytes()).toArray())
                  : null;
          case INT -> int32(field, type);
          case LONG -> int64(field, type);
          case ENUM -> enumeration(field, type);
          case MESSAGE -> nested(field.getMessageType(), type);
        };
    if (getter == null) {
      throw mismatch(field, type);
    }
    return getter;
  }

  private static @Nullable Getter int32(FieldDescriptor field, DataType type) {
    if (type == BIGINT && field.getType() == FieldDescriptor.Type.UINT32) {
      return (row, index) ->
          unsigned(field, BigInteger.valueOf(row.getLong(index)), Integer.SIZE).intValue();
    }
    return type == INT || type == SMALLINT || type == TINYINT ? Row::getInt : null;
  }

  private static @Nullable Getter int64(FieldDescriptor field, DataType type) {
    if (type.equals(RowMapping.UNSIGNED_LONG) && field.getType() == FieldDescriptor.Type.UINT64) {
      return (row, index) ->
          unsigned(
                  field,
                  row.getDecimal(index, 0, new Decimal()).toBigDecimal().toBigInteger(),
                  Long.SIZE)
              .longValue();
    }
    return type == BIGINT ? Row::getLong : null;
  }

  private static @Nullable Getter enumeration(FieldDescriptor field, DataType type) {
    if (type == STRING) {
      return (row, index) -> {
        String name = text(row, index);
        return constant(field, field.getEnumType().findValueByName(name), name);
      };
    }
    return type == INT
        ? (row, index) ->
            constant(
                field, field.getEnumType().findValueByNumber(row.getInt(index)), row.getInt(index))
        : null;
  }

  private @Nullable Getter nested(Descriptor target, DataType type) {
    if (type instanceof StructType struct) {
      MessageMapping mapping = new MessageMapping(struct, target);
      return (row, index) -> mapping.toMessage(row.getRow(index, new Row()));
    }
    if (type == TIMESTAMP && WellKnown.isTime(target, "Timestamp")) {
      return (row, index) -> WellKnown.timestamp(target, row.getLong(index));
    }
    if (type instanceof IntervalType interval
        && !interval.isYearMonth()
        && WellKnown.isTime(target, "Duration")) {
      return (row, index) -> WellKnown.duration(target, row.getLong(index));
    }
    if (!WellKnown.isWrapper(target)) {
      return null;
    }
    FieldDescriptor content = target.getFields().get(0);
    Getter inner = single(content, type);
    return (row, index) ->
        DynamicMessage.newBuilder(target).setField(content, inner.get(row, index)).build();
  }

  private static String text(Row row, int index) {
    return row.getBytes(index, new Bytes()).toString();
  }

  private static Row members(FieldDescriptor field, Row row, int index) {
    Row members = row.getRow(index, new Row());
    if (members.hasNull()) {
      throw nullIn(field);
    }
    return members;
  }

  private static BigInteger unsigned(FieldDescriptor field, BigInteger value, int bits) {
    if (value.signum() < 0 || value.bitLength() > bits) {
      throw new MillraceException(
          "CAST_OVERFLOW",
          "%s does not fit the uint%d field %s. Filter such values out, or use a wider field."
              .formatted(value, bits, field.getFullName()));
    }
    return value;
  }

  private static EnumValueDescriptor constant(
      FieldDescriptor field, @Nullable EnumValueDescriptor found, Object given) {
    if (found == null) {
      throw new MillraceException(
          "CANNOT_CONVERT_SQL_VALUE_TO_PROTOBUF_ENUM_TYPE",
          "`%s` is no value of the enum field %s. Use one of: %s."
              .formatted(
                  given,
                  field.getFullName(),
                  field.getEnumType().getValues().stream()
                      .map(value -> value.getName() + " = " + value.getNumber())
                      .collect(joining(", "))));
    }
    return found;
  }

  private static MillraceException nullIn(FieldDescriptor field) {
    return new MillraceException(
        "NOT_NULL_ASSERT_VIOLATION",
        "The Protobuf field %s cannot hold a NULL. Replace it with `coalesce`, or filter it out."
            .formatted(field.getFullName()));
  }

  private AnalysisException mismatch(FieldDescriptor field, DataType type) {
    return mismatch(
        "the field %s (%s%s) does not take %s"
            .formatted(
                field.getFullName(),
                field.isRepeated() ? "repeated " : "",
                field.getType().name().toLowerCase(Locale.ROOT),
                type.sql()));
  }

  private AnalysisException mismatch(String reason) {
    return new AnalysisException(
        "UNABLE_TO_CONVERT_TO_PROTOBUF_MESSAGE_TYPE",
        "Cannot write the struct as %s: %s. Rename or cast its fields to match."
            .formatted(message.getFullName(), reason));
  }
}
