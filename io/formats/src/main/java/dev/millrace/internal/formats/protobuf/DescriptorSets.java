package dev.millrace.internal.formats.protobuf;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.AnyProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.WrappersProto;
import dev.millrace.errors.AnalysisException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and links the descriptor sets that {@code protoc --descriptor_set_out} writes. */
final class DescriptorSets {
  private static final String HOW =
      "Make the descriptor set with `protoc --include_imports --descriptor_set_out=FILE`.";
  private static final Map<String, FileDescriptor> WELL_KNOWN =
      Stream.of(
              AnyProto.getDescriptor(),
              DescriptorProtos.getDescriptor(),
              DurationProto.getDescriptor(),
              EmptyProto.getDescriptor(),
              FieldMaskProto.getDescriptor(),
              StructProto.getDescriptor(),
              TimestampProto.getDescriptor(),
              WrappersProto.getDescriptor())
          .collect(Collectors.toUnmodifiableMap(FileDescriptor::getName, file -> file));

  private final Map<String, FileDescriptorProto> sources = new LinkedHashMap<>();
  private final Map<String, FileDescriptor> linked = new HashMap<>();
  private final Set<String> started = new HashSet<>();

  private DescriptorSets() {}

  static byte[] read(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new AnalysisException(
          "PROTOBUF_DESCRIPTOR_FILE_NOT_FOUND",
          "Cannot read the descriptor set %s. %s".formatted(file.toAbsolutePath(), HOW));
    }
  }

  /** The files of the set, in its order. */
  static List<FileDescriptor> link(byte[] set) {
    DescriptorSets linker = new DescriptorSets();
    try {
      FileDescriptorSet.parseFrom(set)
          .getFileList()
          .forEach(file -> linker.sources.putIfAbsent(file.getName(), file));
    } catch (InvalidProtocolBufferException e) {
      throw new AnalysisException(
          "CANNOT_PARSE_PROTOBUF_DESCRIPTOR",
          "The descriptor is not a compiled descriptor set; the text of a .proto file will not do. "
              + HOW);
    }
    return linker.sources.keySet().stream().map(linker::file).toList();
  }

  /** The message of this full name or, failing that, the first of this simple name. */
  static Descriptor find(List<FileDescriptor> files, String name) {
    List<Descriptor> all = messages(files);
    return Stream.concat(
            all.stream().filter(message -> message.getFullName().equals(name)),
            all.stream().filter(message -> message.getName().equals(name)))
        .findFirst()
        .orElseThrow(
            () ->
                new AnalysisException(
                    "PROTOBUF_MESSAGE_NOT_FOUND",
                    "The descriptor has no message `%s`. Its messages include: %s."
                        .formatted(
                            name,
                            all.stream()
                                .limit(20)
                                .map(Descriptor::getFullName)
                                .collect(joining(", ")))));
  }

  /** All messages, outer ones before nested ones. */
  static List<Descriptor> messages(List<FileDescriptor> files) {
    List<Descriptor> all = new ArrayList<>();
    files.forEach(file -> all.addAll(file.getMessageTypes()));
    for (int i = 0; i < all.size(); i++) {
      all.addAll(all.get(i).getNestedTypes());
    }
    return all;
  }

  private FileDescriptor file(String name) {
    FileDescriptorProto source = sources.get(name);
    FileDescriptor known = source == null ? WELL_KNOWN.get(name) : linked.get(name);
    if (known != null) {
      return known;
    }
    if (source == null) {
      throw new AnalysisException(
          "PROTOBUF_DEPENDENCY_NOT_FOUND",
          "The descriptor lacks the imported file %s. %s In a registry, add the file as a reference."
              .formatted(name, HOW));
    }
    if (!started.add(name)) {
      throw invalid(name, "it imports itself");
    }
    try {
      FileDescriptor file =
          FileDescriptor.buildFrom(
              source,
              source.getDependencyList().stream().map(this::file).toArray(FileDescriptor[]::new));
      linked.put(name, file);
      return file;
    } catch (DescriptorValidationException e) {
      throw invalid(name, e.getProblemSymbolName() + ": " + e.getDescription());
    }
  }

  private static AnalysisException invalid(String file, String reason) {
    return new AnalysisException(
        "CANNOT_PARSE_PROTOBUF_DESCRIPTOR",
        "The descriptor of %s is invalid (%s). %s".formatted(file, reason, HOW));
  }
}
