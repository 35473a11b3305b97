package dev.millrace.internal.formats.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Whether one version of a message reads what another wrote. Fields are matched by number. */
final class Evolution {
  private Evolution() {}

  /** The first difference that would be misread, as a clause. */
  static Optional<String> conflict(Descriptor writer, Descriptor reader) {
    if (!writer.getName().equals(reader.getName())) {
      return Optional.of(
          "it is a %s, not a %s".formatted(writer.getFullName(), reader.getFullName()));
    }
    return conflict(writer, reader, new HashSet<>());
  }

  private static Optional<String> conflict(
      Descriptor writer, Descriptor reader, Set<List<Descriptor>> compared) {
    if (!compared.add(List.of(writer, reader))) {
      return Optional.empty();
    }
    for (FieldDescriptor written : writer.getFields()) {
      FieldDescriptor read = reader.findFieldByNumber(written.getNumber());
      if (read == null) {
        continue;
      }
      if (encoding(written) != encoding(read)) {
        return Optional.of(
            "the field %s was written as %s and is read as %s"
                .formatted(read.getFullName(), written.getType(), read.getType()));
      }
      if (read.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
        Optional<String> nested =
            conflict(written.getMessageType(), read.getMessageType(), compared);
        if (nested.isPresent()) {
          return nested;
        }
      }
    }
    return Optional.empty();
  }

  /** One type for each group that Protobuf lets replace one another. */
  private static FieldDescriptor.Type encoding(FieldDescriptor field) {
    return switch (field.getType()) {
      case INT32, UINT32, UINT64, BOOL, ENUM -> FieldDescriptor.Type.INT64;
      case SINT32 -> FieldDescriptor.Type.SINT64;
      case SFIXED32 -> FieldDescriptor.Type.FIXED32;
      case SFIXED64 -> FieldDescriptor.Type.FIXED64;
      case STRING -> FieldDescriptor.Type.BYTES;
      default -> field.getType();
    };
  }
}
