package dev.millrace.internal.formats.avro;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.expr;
import static dev.millrace.internal.formats.avro.AvroFixtures.V1;
import static dev.millrace.internal.formats.avro.AvroFixtures.V2;
import static dev.millrace.internal.formats.avro.AvroFixtures.encode;
import static dev.millrace.internal.formats.avro.AvroFixtures.framed;
import static dev.millrace.internal.formats.avro.AvroFixtures.record;
import static dev.millrace.internal.formats.avro.AvroFixtures.run;
import static dev.millrace.internal.formats.avro.AvroFixtures.schema;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.Column;
import dev.millrace.DataFrame;
import dev.millrace.Functions;
import dev.millrace.Session;
import dev.millrace.internal.formats.registry.LoopbackRegistry;
import dev.millrace.memory.MemorySink;
import dev.millrace.memory.MemorySource;
import dev.millrace.streaming.StreamingQuery;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroFunctionsTest {
  private static final String LOGIN = "confluent.schema.registry.basic.auth.user.info";
  private static final Schema WIDE =
      record(
          """
      {'name':'b','type':'boolean'},{'name':'f','type':'float'},{'name':'d','type':['null','double']},
      {'name':'e','type':{'type':'enum','name':'e','symbols':['X','Y']}},{'name':'day','type':{'type':'int','logicalType':'date'}},
      {'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}},
      {'name':'sum','type':{'type':'bytes','logicalType':'decimal','precision':30,'scale':2}},
      {'name':'a','type':{'type':'array','items':'long'}},{'name':'m','type':{'type':'map','values':'string'}},
      {'name':'u','type':['int','null','string']}""");

  private final Session session = Session.builder().build();
  private final String name = UUID.randomUUID().toString();
  @AutoClose private final MemorySource source = MemorySource.named(name);
  @AutoClose private final LoopbackRegistry registry = new LoopbackRegistry();

  private DataFrame input(byte[]... records) {
    for (byte[] record : records) {
      source.add((Object) record);
    }
    return session.readStream().format("memory").option("name", name).schema("v BINARY").load();
  }

  private static byte[] wide(String digits) throws IOException {
    return encode(
        WIDE,
        true,
        1.5f,
        2.5,
        new GenericData.EnumSymbol(WIDE.getField("e").schema(), "Y"),
        1,
        -1L,
        ByteBuffer.wrap(new BigInteger(digits).toByteArray()),
        List.of(1L, 2L),
        Map.of("k", "é"),
        "s");
  }

  private static Column permissive(Schema schema) {
    return Functions.from_avro(col("v"), schema.toString(), Map.of("mode", "PERMISSIVE"));
  }

  @Test
  void aMisspeltOptionIsRefused() {
    assertThatThrownBy(
            () ->
                Session.builder()
                    .build()
                    .sql("SELECT from_avro(X'00', '\"int\"', map('mdoe', 'PERMISSIVE'))"))
        .hasMessageContaining("`mode`");
  }

  @Test
  void readsAndWritesWhatTheLibraryWrites() throws Exception {
    List<String> digits =
        List.of(
            "-129",
            "0",
            "128",
            "-9223372036854775808",
            "9223372036854775808",
            "-" + "9".repeat(30));
    for (String number : digits) {
      source.add((Object) wide(number));
    }
    Column value = Functions.from_avro(col("v"), WIDE.toString());
    assertThat(
            run(input().select(value, Functions.to_avro(value, WIDE.toString()).equalTo(col("v")))))
        .isEqualTo(
            digits.stream()
                .map(
                    number ->
                        "[[true, 1.5, 2.5, Y, 1970-01-02, 1969-12-31T23:59:59.999Z, %s, [1, 2], {k=é}, [null, s]], true]"
                            .formatted(new BigDecimal(new BigInteger(number), 2)))
                .toList());
  }

  @Test
  void derivesASchemaAsSparkDoes() throws Exception {
    assertThat(
            run(
                input(new byte[] {7})
                    .selectExpr(
                        "hex(to_avro(1))",
                        "hex(to_avro(v))",
                        "hex(to_avro(named_struct('v', v, 'n', -1.5, 'a', array(1))))")))
        .containsExactly("[02, 000207, 000207F1020200]");
  }

  @Test
  void evolvesWithAliasesDefaultsAndUnits() throws Exception {
    Schema writer =
        record(
            "{'name':'gone','type':{'type':'map','values':'int'}},{'name':'old','type':'int'},{'name':'t','type':{'type':'long','logicalType':'timestamp-millis'}}");
    Schema reader =
        record(
            "{'name':'c','type':'string','default':'NO'},{'name':'t','type':{'type':'long','logicalType':'timestamp-micros'}},{'name':'n','aliases':['old'],'type':['null','double']}");
    assertThat(
            run(
                input(encode(writer, Map.of("a", 1), 3, 1000L))
                    .select(
                        Functions.from_avro(
                            col("v"), writer.toString(), Map.of("avroSchema", reader.toString())))))
        .containsExactly("[[NO, 1970-01-01T00:00:01Z, 3.0]]");
  }

  @Test
  void recursionIsCutOrRefused() throws Exception {
    String list =
        record("{'name':'n','type':'int'},{'name':'next','type':['null','r']}").toString();
    byte[] endless = new byte[100_000];
    Arrays.fill(endless, (byte) 2);
    DataFrame rows = input(new byte[] {2, 2, 4, 2, 6, 0}, endless);
    assertThat(
            run(
                rows.select(
                    Functions.from_avro(
                        col("v"),
                        list,
                        Map.of("recursiveFieldMaxDepth", "2", "mode", "PERMISSIVE")))))
        .containsExactly("[[1, [2]]]", "[[null, null]]");
    assertThatThrownBy(() -> run(rows.select(Functions.from_avro(col("v"), list))))
        .hasMessageContaining("recursiveFieldMaxDepth");
  }

  @Test
  void hugeLengthsAreMalformed() throws Exception {
    assertThat(
            run(
                input(HexFormat.of().parseHex("f0ffffff0f00"))
                    .select(
                        permissive(schema("'string'")),
                        permissive(schema("{'type':'array','items':'null'}")))))
        .containsExactly("[null, null]");
  }

  @Test
  void damagedRecordsNeverStopAPermissiveFlow() throws Exception {
    Random random = new Random(3);
    for (int i = 0; i < 5_000; i++) {
      byte[] record = wide("12345");
      for (int flips = 0; flips < 3; flips++) {
        record[random.nextInt(record.length)] = (byte) random.nextInt();
      }
      source.add((Object) record);
    }
    assertThat(run(input().select(permissive(WIDE).getField("b"))))
        .hasSize(5_000)
        .contains("[true]", "[null]");
  }

  @Test
  void thePlainDecoderNamesTheHeader() throws Exception {
    DataFrame rows =
        input(framed(7, encode(V1, 1))).select(Functions.from_avro(col("v"), V1.toString()));
    assertThatThrownBy(() -> run(rows))
        .hasMessageContaining("header of Confluent's wire format, with the schema id 7");
  }

  @Test
  void writingRefusesWhatDoesNotFit() {
    DataFrame rows = input(new byte[0]);
    Map.of(
            "named_struct('id', 1, 'x', 2)",
            "no field for",
            "named_struct('id', 'a')",
            "does not match",
            "named_struct('id', CAST(NULL AS INT))",
            "AVRO_CANNOT_WRITE_NULL_FIELD")
        .forEach(
            (value, error) ->
                assertThatThrownBy(
                        () -> run(rows.select(Functions.to_avro(expr(value), V1.toString()))))
                    .hasMessageContaining(error));
  }

  @Test
  void versionsInterleaveAndAnOutageOnlyPauses() throws Exception {
    registry.register("t-value", "AVRO", V1.toString());
    registry.register("t-value", "AVRO", V2.toString());
    DataFrame rows =
        input(
            framed(2, encode(V2, "a", 1L)),
            framed(1, encode(V1, 2)),
            framed(9, encode(V1, 3)),
            new byte[0],
            framed(2, encode(V2, "b", 4L)));
    try (MemorySink sink = MemorySink.named(name)) {
      StreamingQuery query =
          rows.select(
                  Functions.from_avro(
                      col("v"), "t-value", registry.address(), Map.of("mode", "PERMISSIVE")))
              .writeStream()
              .format("memory")
              .option("name", name)
              .start();
      query.processAllAvailable();
      registry.register(
          "t-value",
          "AVRO",
          record("{'name':'id','type':'long'},{'name':'new','type':'string'}").toString());
      registry.failWith(503);
      int before = registry.requests();
      source.add((Object) framed(3, new byte[] {10, 0}));
      await().until(() -> registry.requests() > before + 1);
      registry.recover();
      query.processAllAvailable();
      query.stop();
      assertThat(sink.rows())
          .map(Object::toString)
          .containsExactly(
              "[[a, 1]]",
              "[[null, 2]]",
              "[[null, null]]",
              "[[null, null]]",
              "[[b, 4]]",
              "[[null, 5]]");
      assertThat(
              query.recentProgress().stream()
                  .mapToInt(
                      progress ->
                          Integer.parseInt(
                              progress.sink().metrics().getOrDefault("numMalformedRecords", "0")))
                  .sum())
          .isEqualTo(2);
    }
  }

  @Test
  void writesWithReferencesAndKeepsTheLoginToItself(@TempDir Path folder) throws Exception {
    registry.register("inner", "AVRO", V1.toString());
    registry.register(
        "t",
        "AVRO",
        "{\"type\":\"array\",\"items\":\"r\"}",
        new LoopbackRegistry.Reference("r", "inner", 1));
    registry.requireLogin("ann:sesame");
    String call =
        "hex(to_avro(array(named_struct('id', length(v))), 't', '%s', map('%s', 'ann:sesame')))"
            .formatted(registry.address(), LOGIN);
    DataFrame rows = input(new byte[1]);
    assertThat(run(rows.selectExpr(call))).containsExactly("[0000000002020200]");
    assertThat(rows.selectExpr(call).columns().toString()).doesNotContain("sesame");
    assertThatThrownBy(() -> run(rows.selectExpr(call + "+nope")))
        .hasMessageContaining("nope")
        .hasMessageNotContaining("sesame");

    AvroFixtures.drain(
        rows.groupBy(expr(call))
            .count()
            .writeStream()
            .outputMode("update")
            .format("memory")
            .option("name", name)
            .option("checkpointLocation", folder.toString()));
    MemorySink.named(name).close();
    StringBuilder stored = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        stored.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    assertThat(stored.toString()).contains("to_avro").doesNotContain("sesame");
  }
}
