package dev.millrace.internal.formats.protobuf;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TypeRegistry;
import com.google.protobuf.util.JsonFormat;
import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The SQL type of a message, and how its values fill a row. For one thread. */
final class RowMapping {
  static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);
  static final StructType PLACEHOLDER =
      StructType.EMPTY.add("__dummy_field_in_empty_struct", STRING);
  private static final int MAX_FIELDS = 100_000;
  private static final int MAX_NESTING = 100;

  private interface Setter {
    void set(RowWriter out, int index, Object value) throws InvalidProtocolBufferException;
  }

  private record Mapped(DataType type, Setter setter) {}

  private record Member(FieldDescriptor field, Setter setter, boolean showsDefault) {}

  private final Descriptor rootType;
  private final ProtobufOptions options;
  private final List<FileDescriptor> files;
  private final Deque<Descriptor> enclosing = new ArrayDeque<>();
  private final Columns root;
  private int fieldCount;

  RowMapping(Descriptor message, List<FileDescriptor> files, ProtobufOptions options) {
    this.rootType = message;
    this.options = options;
    this.files = files;
    root = new Columns(message);
  }

  StructType type() {
    return root.type;
  }

  /** Parses the message that starts at this position. The row is valid until the next call. */
  Row read(Bytes bytes, int from) throws InvalidProtocolBufferException {
    Message message =
        DynamicMessage.getDefaultInstance(rootType)
            .getParserForType()
            .parseFrom(bytes.array(), bytes.offset() + from, bytes.length() - from);
    // The library sets aside a value of the wrong wire type. As in Spark, only the top level is
    // checked.
    for (int number : message.getUnknownFields().asMap().keySet()) {
      FieldDescriptor field = rootType.findFieldByNumber(number);
      if (field != null) {
        throw new InvalidProtocolBufferException(
            "the value of the field %s is not of its type".formatted(field.getFullName()));
      }
    }
    return root.fill(message);
  }

  private final class Columns {
    private final List<Member> members = new ArrayList<>();
    private final RowWriter writer = new RowWriter();
    private final StructType type;

    Columns(Descriptor message) {
      List<StructType.Field> columns = new ArrayList<>();
      enclosing.push(message);
      for (FieldDescriptor field : message.getFields()) {
        if (++fieldCount > MAX_FIELDS || enclosing.size() > MAX_NESTING) {
          throw new AnalysisException(
              "PROTOBUF_SCHEMA_TOO_LARGE",
              "The message %s unfolds to more than %d fields or %d levels. Lower `recursive.fields.max.depth`, or use a descriptor with fewer fields."
                  .formatted(rootType.getFullName(), MAX_FIELDS, MAX_NESTING));
        }
        Mapped mapped =
            field.isMapField()
                ? map(field.getMessageType())
                : field.isRepeated() ? array(field) : single(field);
        if (mapped != null) {
          columns.add(new StructType.Field(field.getName(), mapped.type()));
          members.add(
              new Member(
                  field,
                  mapped.setter(),
                  field.isRepeated()
                      || field.hasDefaultValue()
                      || (options.emitDefaults() && !field.hasPresence())));
        }
      }
      enclosing.pop();
      type = columns.isEmpty() && options.retainEmpty() ? PLACEHOLDER : new StructType(columns);
    }

    Row fill(Message message) throws InvalidProtocolBufferException {
      writer.start(type.size());
      for (int i = 0; i < members.size(); i++) {
        Member member = members.get(i);
        FieldDescriptor field = member.field();
        if (member.showsDefault() || message.hasField(field)) {
          member.setter().set(writer, i, message.getField(field));
        }
      }
      return writer.finish();
    }
  }

  private @Nullable Mapped array(FieldDescriptor field) {
    Mapped element = single(field);
    if (element == null) {
      return null;
    }
    RowWriter elements = new RowWriter();
    return new Mapped(
        new ArrayType(element.type()),
        (out, index, list) -> {
          elements.start(0);
          for (Object value : (List<?>) list) {
            element.setter().set(elements, elements.add(), value);
          }
          out.setRow(index, elements.finish());
        });
  }

  private @Nullable Mapped map(Descriptor entryType) {
    FieldDescriptor keyField = entryType.getFields().get(0);
    FieldDescriptor valueField = entryType.getFields().get(1);
    Mapped key = single(keyField);
    Mapped value = single(valueField);
    if (key == null || value == null) {
      return null;
    }
    RowWriter entries = new RowWriter();
    return new Mapped(
        new MapType(key.type(), value.type()),
        (out, index, list) -> {
          // A key may repeat on the wire, and then its last value counts.
          Map<Object, Object> distinct = new LinkedHashMap<>();
          for (Object entry : (List<?>) list) {
            distinct.put(
                ((Message) entry).getField(keyField), ((Message) entry).getField(valueField));
          }
          entries.start(0);
          for (Map.Entry<Object, Object> entry : distinct.entrySet()) {
            key.setter().set(entries, entries.add(), entry.getKey());
            value.setter().set(entries, entries.add(), entry.getValue());
          }
          out.setRow(index, entries.finish());
        });
  }

  /** Null for a field that has no column. */
  private @Nullable Mapped single(FieldDescriptor field) {
    return switch (field.getJavaType()) {
      case BOOLEAN -> plain(AtomicType.BOOLEAN);
      case FLOAT -> plain(AtomicType.FLOAT);
      case DOUBLE -> plain(AtomicType.DOUBLE);
      case STRING -> plain(STRING);
      case INT ->
          options.upcastUnsigned() && field.getType() == FieldDescriptor.Type.UINT32
              ? converted(BIGINT, value -> Integer.toUnsignedLong((int) value))
              : plain(INT);
      case LONG ->
          options.upcastUnsigned() && field.getType() == FieldDescriptor.Type.UINT64
              ? converted(
                  UNSIGNED_LONG, value -> new BigDecimal(Long.toUnsignedString((long) value)))
              : plain(BIGINT);
      case BYTE_STRING -> converted(BINARY, value -> ((ByteString) value).toByteArray());
      case ENUM ->
          options.enumsAsInts()
              ? converted(INT, value -> ((EnumValueDescriptor) value).getNumber())
              : converted(STRING, value -> ((EnumValueDescriptor) value).getName());
      case MESSAGE -> message(field);
    };
  }

  private @Nullable Mapped message(FieldDescriptor field) {
    Descriptor message = field.getMessageType();
    if (WellKnown.isTime(message, "Timestamp")) {
      return time(field, TIMESTAMP);
    }
    if (WellKnown.isTime(message, "Duration")) {
      return time(field, IntervalType.DAY_TIME);
    }
    if (options.anyAsJson() && message.getFullName().equals("google.protobuf.Any")) {
      return json();
    }
    if (options.unwrapPrimitives() && WellKnown.isWrapper(message)) {
      FieldDescriptor content = message.getFields().get(0);
      Mapped inner = requireNonNull(single(content));
      return new Mapped(
          inner.type(),
          (out, index, value) ->
              inner.setter().set(out, index, ((Message) value).getField(content)));
    }
    int depth = Collections.frequency(enclosing, message);
    if (depth > 0 && options.maxDepth() < 1) {
      throw new AnalysisException(
          "RECURSIVE_PROTOBUF_SCHEMA",
          "The field %s is recursive. Set the option `recursive.fields.max.depth` to the number of levels to keep, from 1 to 10."
              .formatted(field.getFullName()));
    }
    if (depth > 0 && depth >= options.maxDepth()) {
      return null;
    }
    Columns struct = new Columns(message);
    return struct.type.size() == 0
        ? null
        : new Mapped(
            struct.type, (out, index, value) -> out.setRow(index, struct.fill((Message) value)));
  }

  private Mapped json() {
    JsonFormat.Printer compact =
        JsonFormat.printer()
            .omittingInsignificantWhitespace()
            .preservingProtoFieldNames()
            .usingTypeRegistry(
                TypeRegistry.newBuilder().add(DescriptorSets.messages(files)).build());
    JsonFormat.Printer printer = options.enumsAsInts() ? compact.printingEnumsAsInts() : compact;
    return new Mapped(
        STRING,
        (out, index, value) -> {
          try {
            out.setBytes(index, Bytes.utf8(printer.print((Message) value)));
          } catch (IllegalArgumentException | StackOverflowError e) {
            // Each Any is parsed on its own, so the library's limit on nesting does not hold across
            // them.
            throw new InvalidProtocolBufferException(
                "an Any field is nested too deeply, or holds a value that JSON cannot show");
          }
        });
  }

  private static Mapped time(FieldDescriptor field, DataType type) {
    return new Mapped(
        type,
        (out, index, value) -> {
          try {
            out.setLong(index, WellKnown.micros((Message) value));
          } catch (ArithmeticException e) {
            throw new InvalidProtocolBufferException(
                "the field %s is out of the range of %s"
                    .formatted(field.getFullName(), type.sql()));
          }
        });
  }

  private static Mapped plain(DataType type) {
    return converted(type, value -> value);
  }

  private static Mapped converted(DataType type, UnaryOperator<Object> conversion) {
    return new Mapped(
        type, (out, index, value) -> JavaValues.set(out, index, type, conversion.apply(value)));
  }
}
