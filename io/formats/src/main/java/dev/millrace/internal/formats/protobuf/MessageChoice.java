package dev.millrace.internal.formats.protobuf;

import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.formats.FormatCalls;
import dev.millrace.internal.formats.registry.RegisteredSchema;
import dev.millrace.internal.formats.registry.RegistryOptions;
import dev.millrace.internal.formats.registry.SchemaRegistry;
import dev.millrace.internal.function.ConstantOptions;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.options.Options;
import java.nio.file.Path;
import java.util.List;

/**
 * The message that a call reads or writes. It is settled during analysis and carried in the call as
 * constants, so a changed file or subject cannot alter a running flow.
 *
 * @param schemaId the registry's id, or {@link #UNFRAMED}
 */
record MessageChoice(String name, Literal descriptorSet, int schemaId, Literal options) {
  static final int UNFRAMED = -1;
  static final String ADDRESS = "schema.registry.address";

  /** The descriptor is a path or the bytes of a descriptor set. */
  static MessageChoice given(
      Expressions sql, String function, Expr name, Expr descriptor, Expr options) {
    Literal set =
        sql.fold(descriptor)
            .filter(bytes -> bytes.type() == BINARY && !bytes.isNull())
            .orElseGet(
                () ->
                    Literal.of(
                        DescriptorSets.read(
                            Path.of(FormatCalls.text(sql, function, 2, descriptor))),
                        BINARY));
    return new MessageChoice(
        FormatCalls.text(sql, function, 1, name),
        set,
        UNFRAMED,
        ConstantOptions.fold(sql, function, options));
  }

  /** A message of the latest schema of the subject that the options name. */
  static MessageChoice registered(Expressions sql, String function, Expr options) {
    if (options.type() == STRING) {
      throw new AnalysisException(
          "PROTOBUF_DESCRIPTOR_FILE_NOT_FOUND",
          "`%s` needs a descriptor set after the message's name, or else only a map of schema registry options."
              .formatted(function));
    }
    Literal map = ConstantOptions.fold(sql, function, options);
    Options given = ConstantOptions.of(function, map);
    RegisteredSchema schema = registry(given).latest(given.required("schema.registry.subject"));
    byte[] set = WriterSchemas.descriptorSet(schema);
    List<FileDescriptor> own = DescriptorSets.link(set).subList(0, 1);
    String name =
        given
            .string("schema.registry.protobuf.name")
            .or(
                () ->
                    own.get(0).getMessageTypes().stream().findFirst().map(Descriptor::getFullName))
            .orElseThrow(
                () ->
                    new AnalysisException(
                        "PROTOBUF_MESSAGE_NOT_FOUND",
                        "The registry's schema %d declares no message. Check the subject."
                            .formatted(schema.id())));
    return new MessageChoice(
        DescriptorSets.find(own, name).getFullName(), Literal.of(set, BINARY), schema.id(), map);
  }

  /** The reverse of {@link #arguments}. */
  static MessageChoice of(CallSite site) {
    List<Expr> arguments = site.arguments();
    return new MessageChoice(
        (String) requireNonNull(site.constant(1)),
        (Literal) arguments.get(2),
        (int) requireNonNull(site.constant(3)),
        (Literal) arguments.get(4));
  }

  static SchemaRegistry registry(Options options) {
    return RegistryOptions.client(options.required(ADDRESS), options);
  }

  List<Expr> arguments(Expr value) {
    return List.of(
        value, Literal.of(name, STRING), descriptorSet, Literal.of(schemaId, INT), options);
  }

  List<FileDescriptor> files() {
    return DescriptorSets.link((byte[]) requireNonNull(descriptorSet.value()));
  }

  Descriptor message() {
    return DescriptorSets.find(files(), name);
  }

  RowMapping rows() {
    List<FileDescriptor> files = files();
    return new RowMapping(
        DescriptorSets.find(files, name),
        files,
        ProtobufOptions.of(ConstantOptions.of("from_protobuf", options)));
  }
}
