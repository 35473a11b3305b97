package dev.millrace.internal.formats.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import java.util.List;

/** The messages that stand for one SQL value. */
final class WellKnown {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final int NANOS_PER_MICRO = 1_000;

  private WellKnown() {}

  /** As in Spark, the package does not matter. */
  static boolean isTime(Descriptor message, String name) {
    List<FieldDescriptor> fields = message.getFields();
    return message.getName().equals(name)
        && fields.size() == 2
        && is(fields.get(0), "seconds", FieldDescriptor.JavaType.LONG)
        && is(fields.get(1), "nanos", FieldDescriptor.JavaType.INT);
  }

  static boolean isWrapper(Descriptor message) {
    return message
        .getFullName()
        .matches("google\\.protobuf\\.(Bool|U?Int32|U?Int64|Float|Double|String|Bytes)Value");
  }

  /** Throws ArithmeticException past the range of a long. */
  static long micros(Message time) {
    List<FieldDescriptor> fields = time.getDescriptorForType().getFields();
    return Math.addExact(
        Math.multiplyExact((long) time.getField(fields.get(0)), MICROS_PER_SECOND),
        (int) time.getField(fields.get(1)) / NANOS_PER_MICRO);
  }

  /** The nanoseconds of a timestamp count forward, even before 1970. */
  static Message timestamp(Descriptor type, long micros) {
    return time(
        type, Math.floorDiv(micros, MICROS_PER_SECOND), Math.floorMod(micros, MICROS_PER_SECOND));
  }

  static Message duration(Descriptor type, long micros) {
    return time(type, micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND);
  }

  private static Message time(Descriptor type, long seconds, long micros) {
    List<FieldDescriptor> fields = type.getFields();
    return DynamicMessage.newBuilder(type)
        .setField(fields.get(0), seconds)
        .setField(fields.get(1), (int) micros * NANOS_PER_MICRO)
        .build();
  }

  private static boolean is(FieldDescriptor field, String name, FieldDescriptor.JavaType type) {
    return field.getName().equals(name) && field.getJavaType() == type && !field.isRepeated();
  }
}
