package dev.millrace.internal.formats.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.millrace.Column;
import dev.millrace.DataFrame;
import dev.millrace.Session;
import dev.millrace.memory.MemorySink;
import dev.millrace.memory.MemorySource;
import dev.millrace.streaming.StreamingQuery;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** Descriptors and messages from Protobuf's text format, and flows over them. */
final class Protos {
  static final FileDescriptorProto SHOP =
      file(
          """
      name: 'shop.proto' package: 'shop' syntax: 'proto3'
      dependency: ['google/protobuf/timestamp.proto', 'google/protobuf/duration.proto', 'google/protobuf/wrappers.proto', 'google/protobuf/any.proto']
      enum_type { name: 'Kind' value { name: 'CARD' number: 0 } value { name: 'CASH' number: 1 } }
      message_type { name: 'Payment'
        field { name: 'id' number: 1 type: TYPE_INT32 }
        field { name: 'city' number: 2 type: TYPE_STRING }
        field { name: 'kind' number: 3 type_name: 'Kind' } }
      message_type { name: 'Order'
        field { name: 'at' number: 1 type_name: '.google.protobuf.Timestamp' }
        field { name: 'took' number: 2 type_name: '.google.protobuf.Duration' }
        field { name: 'payments' number: 3 type_name: 'Payment' label: LABEL_REPEATED }
        field { name: 'tags' number: 4 type_name: 'TagsEntry' label: LABEL_REPEATED }
        field { name: 'big' number: 5 type: TYPE_UINT64 }
        field { name: 'small' number: 6 type: TYPE_UINT32 }
        field { name: 'tip' number: 7 type_name: '.google.protobuf.DoubleValue' }
        field { name: 'raw' number: 8 type: TYPE_BYTES }
        nested_type { name: 'TagsEntry' options { map_entry: true }
          field { name: 'key' number: 1 type: TYPE_STRING }
          field { name: 'value' number: 2 type: TYPE_BOOL } } }
      message_type { name: 'Chain'
        field { name: 'id' number: 1 type: TYPE_INT32 }
        field { name: 'next' number: 2 type_name: 'Chain' } }
      message_type { name: 'Box' field { name: 'item' number: 1 type_name: '.google.protobuf.Any' } }
      """);
  static final byte[] SET = FileDescriptorSet.newBuilder().addFile(SHOP).build().toByteArray();

  /** The rows of a finished flow, and its count of malformed records. */
  record Result(List<List<Object>> rows, long malformed) {
    List<Object> column() {
      return rows.stream().map(row -> row.get(0)).toList();
    }
  }

  private Protos() {}

  static FileDescriptorProto file(String text) {
    return parse(text, FileDescriptorProto.newBuilder()).build();
  }

  static Message message(String name, String text) {
    return parse(
            text, DynamicMessage.newBuilder(DescriptorSets.find(DescriptorSets.link(SET), name)))
        .build();
  }

  static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  /** Selects over one binary column, {@code value}. */
  static Result select(Column column, byte[]... values) throws InterruptedException {
    String name = "in" + UUID.randomUUID();
    try (MemorySource source = MemorySource.named(name)) {
      for (byte[] value : values) {
        source.add(new Object[] {value});
      }
      source.end();
      return run(
          Session.builder()
              .build()
              .readStream()
              .format("memory")
              .option("name", name)
              .schema("value BINARY")
              .load()
              .select(column));
    }
  }

  static Result run(DataFrame rows) throws InterruptedException {
    String name = "out" + UUID.randomUUID();
    try (MemorySink sink = MemorySink.named(name)) {
      StreamingQuery query = rows.writeStream().format("memory").option("name", name).start();
      try {
        query.processAllAvailable();
      } finally {
        query.stop();
      }
      return new Result(
          sink.rows(),
          query.recentProgress().stream()
              .flatMap(
                  progress ->
                      Pattern.compile("(?i)malformedRecords\":\"?(\\d+)")
                          .matcher(progress.json())
                          .results())
              .mapToLong(match -> Long.parseLong(match.group(1)))
              .sum());
    }
  }

  private static <B extends Message.Builder> B parse(String text, B builder) {
    try {
      TextFormat.merge(text, builder);
      return builder;
    } catch (TextFormat.ParseException e) {
      throw new IllegalArgumentException(e);
    }
  }
}
