package dev.millrace.internal.formats.protobuf;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.from_protobuf;
import static dev.millrace.Functions.to_protobuf;
import static dev.millrace.internal.formats.protobuf.Protos.hex;
import static dev.millrace.internal.formats.protobuf.Protos.select;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.formats.registry.LoopbackRegistry;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProtobufRegistryTest {
  private final LoopbackRegistry registry = new LoopbackRegistry();

  @AfterEach
  void close() {
    registry.close();
  }

  private void register(String subject, String file, LoopbackRegistry.Reference... references) {
    registry.register(
        subject,
        "PROTOBUF",
        Base64.getEncoder().encodeToString(Protos.file(file).toByteArray()),
        references);
  }

  private Map<String, String> options(String key, String value) {
    return Map.of(
        "schema.registry.address",
        registry.address(),
        "schema.registry.subject",
        "sales",
        key,
        value);
  }

  @Test
  void readsOtherVersionsByFieldNumber() throws Exception {
    register(
        "sales",
        "message_type { name: 'Sale' field { name: 'number' number: 1 type: TYPE_INT32 } }");
    register(
        "sales", "message_type { name: 'Sale' field { name: 'id' number: 1 type: TYPE_SINT32 } }");
    register(
        "sales",
        """
        message_type { name: 'Sale' field { name: 'id' number: 1 type: TYPE_INT64 } field { name: 'city' number: 2 type: TYPE_STRING } }
        message_type { name: 'Refund' field { name: 'id' number: 1 type: TYPE_INT64 } }""");
    register(
        "other",
        "message_type { name: 'First' } message_type { name: 'Sale' field { name: 'id' number: 1 type: TYPE_INT64 } field { name: 'new' number: 9 type: TYPE_BOOL } }");
    Protos.Result result =
        select(
            from_protobuf(col("value"), options("mode", "PERMISSIVE")).cast("string"),
            hex("00 00000001 00 0801"),
            hex("00 00000003 00 0802 120161"),
            hex("00 00000004 0202 0803 4801"),
            hex("00 00000002 00 0802"), // Another encoding of the field.
            hex("00 00000003 0202 0801"), // Another message.
            hex("00 00000003 0208"),
            hex("00 00000003"),
            hex("00 00000063 00"),
            hex("0801"));
    assertThat(result.column())
        .containsExactly("{1, null}", "{2, a}", "{3, null}", null, null, null, null, null, null);
    assertThat(result.malformed()).isEqualTo(6);
  }

  @Test
  void writesAndReadsANestedMessageWithReferences() throws Exception {
    register(
        "money",
        "name: 'default' package: 'money' message_type { name: 'Price' field { name: 'cents' number: 1 type: TYPE_INT32 } }");
    register(
        "sales",
        """
        name: 'default' dependency: ['money.proto', 'confluent/meta.proto']
        message_type { name: 'First' }
        message_type { name: 'Sale' nested_type { name: 'Line' field { name: 'price' number: 1 type_name: '.money.Price' } } }""",
        new LoopbackRegistry.Reference("money.proto", "money", 1));
    Map<String, String> options = options("schema.registry.protobuf.name", "Sale.Line");
    byte[] framed = hex("00 00000002 040200 0a020805");
    assertThat(select(from_protobuf(col("value"), options).cast("string"), framed).column())
        .containsExactly("{{5}}");
    assertThat(
            select(to_protobuf(from_protobuf(col("value"), options), options), framed, framed)
                .column())
        .containsExactly(framed, framed);
  }

  @Test
  void refusesASubjectOfAnotherFormat() {
    registry.register("sales", "AVRO", "\"int\"");
    assertThatThrownBy(() -> select(from_protobuf(col("value"), options("mode", "FAILFAST"))))
        .hasMessageContaining("is AVRO, not Protobuf");
  }
}
