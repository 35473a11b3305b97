package dev.millrace.internal.formats.avro;

import static dev.millrace.internal.formats.avro.AvroFixtures.V1;
import static dev.millrace.internal.formats.avro.AvroFixtures.V2;
import static dev.millrace.internal.formats.avro.AvroFixtures.datum;
import static dev.millrace.internal.formats.avro.AvroFixtures.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.DataFrame;
import dev.millrace.DataStreamWriter;
import dev.millrace.Session;
import dev.millrace.memory.MemorySink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AvroFilesTest {
  private final Session session = Session.builder().build();
  @TempDir Path folder;

  /** Writes a block for each record, and returns where each block starts. */
  private List<Long> write(String name, String codec, GenericData.Record... records)
      throws IOException {
    List<Long> starts = new ArrayList<>();
    try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
      file.setCodec(CodecFactory.fromString(codec))
          .create(records[0].getSchema(), folder.resolve(name).toFile());
      for (GenericData.Record record : records) {
        starts.add(file.sync());
        file.append(record);
      }
    }
    return starts;
  }

  private DataFrame source(String mode) {
    return session
        .readStream()
        .format("avro")
        .schema("ID BIGINT, note STRING")
        .option("mode", mode)
        .option("path", folder.toString())
        .load();
  }

  @Test
  void everyCodecAndSchemaIsReadByName() throws Exception {
    List<String> codecs = List.of("bzip2", "deflate", "null", "snappy", "xz", "zstandard");
    for (String codec : codecs) {
      write(codec + ".avro", codec, datum(V2, codec, 1L));
    }
    write("zz.avro", "null", datum(V1, 2));
    assertThat(run(source("FAILFAST")))
        .isEqualTo(
            Stream.concat(
                    codecs.stream().map(codec -> "[1, " + codec + "]"), Stream.of("[2, null]"))
                .toList());
  }

  @Test
  void aTableTakesItsColumnsFromTheFile() throws Exception {
    write("a.avro", "deflate", datum(V2, "a", 1L), datum(V2, "b", 2L));
    assertThat(run(session.read().format("avro").option("path", folder.toString()).load()))
        .containsExactly("[a, 1]", "[b, 2]");
  }

  @Test
  void aDamagedBlockCostsOnlyItself() throws Exception {
    List<Long> starts = write("a.avro", "null", datum(V1, 1), datum(V1, 2), datum(V1, 3));
    byte[] bytes = Files.readAllBytes(folder.resolve("a.avro"));
    bytes[starts.get(1).intValue() + 1] = 0x7e;
    Files.write(folder.resolve("a.avro"), bytes);
    assertThat(run(source("DROPMALFORMED"))).containsExactly("[1, null]", "[3, null]");
    assertThat(run(source("PERMISSIVE"))).containsExactly("[1, null]", "[null, null]", "[3, null]");
    assertThatThrownBy(() -> run(source("FAILFAST"))).hasMessageContaining("a.avro, block 3");
  }

  @Test
  void aSnappyBlockCannotClaimGigabytes() throws Exception {
    List<Long> starts = write("a.avro", "snappy", datum(V2, "some text", 1L));
    byte[] bytes = Files.readAllBytes(folder.resolve("a.avro"));
    System.arraycopy(
        HexFormat.of().parseHex("f0ffffff07"), 0, bytes, starts.get(0).intValue() + 2, 5);
    Files.write(folder.resolve("a.avro"), bytes);
    assertThatThrownBy(() -> run(source("FAILFAST")))
        .hasMessageContaining("cannot be decompressed");
  }

  @Test
  void anotherFormatIsNamed() throws Exception {
    Files.writeString(folder.resolve("a.avro"), "id\n1\n");
    assertThatThrownBy(() -> run(source("FAILFAST")))
        .hasMessageContaining("not an Avro container file");
  }

  @Test
  void aRestartGoesOnAfterTheLastBlock(@TempDir Path checkpoints) throws Exception {
    write("a.avro", "deflate", datum(V1, 1));
    String name = UUID.randomUUID().toString();
    try (MemorySink sink = MemorySink.named(name)) {
      DataStreamWriter flow =
          source("FAILFAST")
              .writeStream()
              .format("memory")
              .option("name", name)
              .option("checkpointLocation", checkpoints.toString());
      AvroFixtures.drain(flow);
      try (DataFileWriter<Object> file = new DataFileWriter<>(new GenericDatumWriter<>())) {
        file.appendTo(folder.resolve("a.avro").toFile()).append(datum(V1, 2));
      }
      AvroFixtures.drain(flow);
      assertThat(sink.rows()).map(Object::toString).containsExactly("[1, null]", "[2, null]");
    }
  }
}
