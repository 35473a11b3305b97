package dev.millrace.internal.formats.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.formats.registry.RegisteredSchema;
import dev.millrace.internal.formats.registry.SchemaRegistry;
import dev.millrace.internal.formats.registry.WireHeader;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The schemas that framed records name, each checked once against the reader's. For one thread. */
final class WriterSchemas {
  /** Registries know this file without a reference. It declares only options. */
  private static final String CONFLUENT_OPTIONS = "confluent/meta.proto";

  private final SchemaRegistry registry;
  private final Descriptor reader;
  private final Map<Integer, FileDescriptor> files = new HashMap<>();
  private final Map<Descriptor, Optional<String>> conflicts = new HashMap<>();

  WriterSchemas(SchemaRegistry registry, Descriptor reader) {
    this.registry = registry;
    this.reader = reader;
  }

  /** The schema, then what it imports, as a descriptor set. */
  static byte[] descriptorSet(RegisteredSchema schema) {
    if (!isProtobuf(schema)) {
      throw new AnalysisException(
          "INVALID_SCHEMA.NOT_PROTOBUF",
          "The registry's schema %d is %s, not Protobuf. Check the subject, or use that format's function."
              .formatted(schema.id(), schema.type()));
    }
    FileDescriptorSet.Builder set =
        FileDescriptorSet.newBuilder().addFile(file("schema " + schema.id(), schema.text()));
    schema.references().forEach((name, text) -> set.addFile(file(name, text)));
    return set.addFile(FileDescriptorProto.newBuilder().setName(CONFLUENT_OPTIONS))
        .build()
        .toByteArray();
  }

  /** Checks the record's frame, and gives the position of its message. */
  int skipFrame(Bytes record) throws IOException {
    int id = WireHeader.schemaId(record);
    FileDescriptor file = files.get(id);
    if (file == null) {
      RegisteredSchema schema = registry.byId(id);
      if (!isProtobuf(schema)) {
        throw new InvalidProtocolBufferException(
            "its schema %d is %s, not Protobuf".formatted(id, schema.type()));
      }
      file = DescriptorSets.link(descriptorSet(schema)).get(0);
      files.put(id, file);
    }
    CodedInputStream in =
        CodedInputStream.newInstance(
            record.array(),
            record.offset() + WireHeader.LENGTH,
            record.length() - WireHeader.LENGTH);
    Optional<String> conflict =
        conflicts.computeIfAbsent(
            MessageIndexes.read(in, file), writer -> Evolution.conflict(writer, reader));
    if (conflict.isPresent()) {
      throw new InvalidProtocolBufferException(
          "by its schema %d, %s".formatted(id, conflict.get()));
    }
    return WireHeader.LENGTH + in.getTotalBytesRead();
  }

  private static boolean isProtobuf(RegisteredSchema schema) {
    return schema.type().equals("PROTOBUF");
  }

  /** A file is imported by the name of its reference, whatever it calls itself. */
  private static FileDescriptorProto file(String name, String base64) {
    try {
      return FileDescriptorProto.parseFrom(Base64.getDecoder().decode(base64)).toBuilder()
          .setName(name)
          .build();
    } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
      throw new AnalysisException(
          "CANNOT_PARSE_PROTOBUF_DESCRIPTOR",
          "The registry did not send %s as a compiled descriptor. Use a registry that supports `format=serialized`."
              .formatted(name));
    }
  }
}
