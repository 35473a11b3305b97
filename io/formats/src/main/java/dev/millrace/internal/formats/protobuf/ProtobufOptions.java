package dev.millrace.internal.formats.protobuf;

import dev.millrace.internal.options.Options;

/**
 * Spark's options for the mapping of messages to rows. A {@code maxDepth} below 1 forbids
 * recursion.
 */
record ProtobufOptions(
    int maxDepth,
    boolean emitDefaults,
    boolean enumsAsInts,
    boolean upcastUnsigned,
    boolean unwrapPrimitives,
    boolean anyAsJson,
    boolean retainEmpty) {
  static ProtobufOptions of(Options options) {
    return new ProtobufOptions(
        options.integer("recursive.fields.max.depth", -1, 10).orElse(-1),
        options.bool("emit.default.values", false),
        options.bool("enums.as.ints", false),
        options.bool("upcast.unsigned.ints", false),
        options.bool("unwrap.primitive.wrapper.types", false),
        options.bool("convert.any.fields.to.json", false),
        options.bool("retain.empty.message.types", false));
  }
}
