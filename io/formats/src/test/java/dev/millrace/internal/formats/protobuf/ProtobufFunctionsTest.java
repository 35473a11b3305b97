package dev.millrace.internal.formats.protobuf;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.expr;
import static dev.millrace.Functions.from_protobuf;
import static dev.millrace.Functions.to_protobuf;
import static dev.millrace.internal.formats.protobuf.Protos.SET;
import static dev.millrace.internal.formats.protobuf.Protos.hex;
import static dev.millrace.internal.formats.protobuf.Protos.select;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtobufFunctionsTest {
  private static final Map<String, String> PERMISSIVE = Map.of("mode", "PERMISSIVE");

  private static Object read(String name, byte[] bytes, Map<String, String> options)
      throws InterruptedException {
    return select(from_protobuf(col("value"), name, SET, options).cast("string"), bytes)
        .column()
        .get(0);
  }

  private static Object write(String name, String struct) throws InterruptedException {
    return select(to_protobuf(expr(struct), name, SET), hex("")).column().get(0);
  }

  @Test
  void readsAndRewritesEveryKindOfField() throws Exception {
    byte[] order =
        Protos.message(
                "Order",
                """
        at { seconds: -1 nanos: 123456000 } took { seconds: -1 nanos: -5000 } payments { id: 1 kind: CASH } payments { city: 'Tromsø' }
        tags { key: 'new' value: true } big: 18446744073709551615 small: 4294967295 tip { value: 0.5 } raw: 'x'""")
            .toByteArray();
    Map<String, String> wide =
        Map.of("upcast.unsigned.ints", "true", "unwrap.primitive.wrapper.types", "true");
    assertThat(read("Order", order, Map.of()))
        .asString()
        .endsWith("[{1, null, CASH}, {null, Tromsø, null}], {new -> true}, -1, -1, {0.5}, x}");
    assertThat(read("Order", order, wide))
        .asString()
        .endsWith("18446744073709551615, 4294967295, 0.5, x}");
    assertThat(select(from_protobuf(col("value"), "Order", SET).getField("at"), order).column())
        .containsExactly(Instant.parse("1969-12-31T23:59:59.123456Z"));
    for (Map<String, String> options : List.of(Map.<String, String>of(), wide)) {
      assertThat(
              select(
                      to_protobuf(
                          from_protobuf(col("value"), "shop.Order", SET, options), "Order", SET),
                      order)
                  .column())
          .containsExactly(order);
    }
  }

  @Test
  void followsTheOptionsForDefaultsEnumsAndAny() throws Exception {
    assertThat(read("Payment", hex(""), Map.of())).isEqualTo("{null, null, null}");
    assertThat(read("Payment", hex(""), Map.of("emit.default.values", "true")))
        .isEqualTo("{0, , CARD}");
    assertThat(read("Payment", hex("1805"), Map.of()))
        .isEqualTo("{null, null, UNKNOWN_ENUM_VALUE_Kind_5}");
    assertThat(read("Payment", hex("1805"), Map.of("enums.as.ints", "true")))
        .isEqualTo("{null, null, 5}");
    byte[] box =
        Protos.message("Box", "item { type_url: 'x/shop.Payment' value: '\\010\\007' }")
            .toByteArray();
    assertThat(read("Box", box, Map.of("convert.any.fields.to.json", "true")))
        .isEqualTo("{{\"@type\":\"x/shop.Payment\",\"id\":7}}");
  }

  @Test
  void cutsRecursionAtTheGivenDepth() throws Exception {
    byte[] chain = Protos.message("Chain", "id: 1 next { id: 2 next { id: 3 } }").toByteArray();
    assertThat(read("Chain", chain, Map.of("recursive.fields.max.depth", "2")))
        .isEqualTo("{1, {2}}");
    assertThatThrownBy(() -> read("Chain", chain, Map.of()))
        .hasMessageContaining("RECURSIVE_PROTOBUF_SCHEMA");
    byte[] deep = Protos.message("Chain", "next {".repeat(100) + "}".repeat(100)).toByteArray();
    assertThat(
            read(
                "Chain",
                hex("12" + "e002" + "13".repeat(352)),
                Map.of("recursive.fields.max.depth", "1", "mode", "PERMISSIVE")))
        .isNull();
    assertThat(read("Chain", deep, Map.of("recursive.fields.max.depth", "1"))).isEqualTo("{null}");
  }

  @Test
  void countsMalformedRecordsButNotTombstones() throws Exception {
    Protos.Result result =
        select(
            from_protobuf(col("value"), "Payment", SET, PERMISSIVE).getField("id"),
            hex("ff"),
            null,
            hex("0a0161"),
            hex("1201ff"),
            hex("0807 5001"));
    assertThat(result.column()).containsExactly(null, null, null, null, 7);
    assertThat(result.malformed()).isEqualTo(3);
  }

  @Test
  void namesTheHeaderOfFramedBytes() {
    assertThatThrownBy(() -> read("Payment", hex("00 0000002a 00 0807"), Map.of()))
        .hasMessageContaining("MALFORMED_PROTOBUF_MESSAGE")
        .hasMessageContaining("schema registry header")
        .hasMessageContaining("schema id 42");
  }

  @Test
  void refusesBadCalls(@TempDir Path folder) throws Exception {
    String text =
        Files.writeString(folder.resolve("shop.proto"), "syntax = \"proto3\";").toString();
    assertThatThrownBy(() -> select(from_protobuf(col("value"), "Payment", text)))
        .hasMessageContaining("CANNOT_PARSE_PROTOBUF_DESCRIPTOR");
    assertThatThrownBy(() -> select(from_protobuf(col("value"), "Payment", text + "x")))
        .hasMessageContaining("FILE_NOT_FOUND");
    assertThatThrownBy(() -> read("Refund", hex(""), Map.of()))
        .hasMessageContaining("shop.Payment");
    assertThatThrownBy(
            () ->
                select(
                    from_protobuf(col("value"), "Payment", SET, Map.of("mode", "DROPMALFORMED"))))
        .isInstanceOf(AnalysisException.class);
  }

  @Test
  void writesByNameAndRefusesWhatDoesNotFit() throws Exception {
    assertThat(write("Payment", "named_struct('KIND', 1, 'id', 7Y, 'city', NULL)"))
        .isEqualTo(hex("0807 1801"));
    assertThatThrownBy(() -> write("Payment", "named_struct('id', 7L)"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("shop.Payment.id (int32)");
    assertThatThrownBy(() -> write("Payment", "named_struct('town', 'x')"))
        .hasMessageContaining("no field `town`");
    assertThatThrownBy(() -> write("Payment", "named_struct('kind', 'IOU')"))
        .hasMessageContaining("CASH = 1");
    assertThatThrownBy(() -> write("Order", "named_struct('small', -1L)"))
        .hasMessageContaining("uint32");
    assertThatThrownBy(() -> write("Order", "named_struct('tags', map('a', NULL))"))
        .hasMessageContaining("cannot hold a NULL");
  }
}
