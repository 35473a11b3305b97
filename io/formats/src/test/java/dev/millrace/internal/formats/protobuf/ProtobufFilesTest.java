package dev.millrace.internal.formats.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.TextFormat;
import dev.millrace.DataFrame;
import dev.millrace.DataFrameReader;
import dev.millrace.Session;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtobufFilesTest {
  @TempDir Path folder;

  private Map<String, String> options(byte[] content) throws IOException {
    return Map.of(
        "messageName",
        "Payment",
        "descFilePath",
        Files.write(folder.resolve("shop.desc"), Protos.SET).toString(),
        "path",
        Files.write(folder.resolve("payments.pb"), content).toString());
  }

  @Test
  void readsMessagesOfAnySizeAsASourceAndAsATable() throws Exception {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    // Empty, of the length that reads as a line feed, and longer than a buffer.
    List<String> cities = List.of("", "12345678", "\r\n", "x".repeat(200_000), "Oslo");
    for (String city : cities) {
      Protos.message(
              "Payment", "city: '%s'".formatted(TextFormat.escapeBytes(city.getBytes(UTF_8))))
          .writeDelimitedTo(file);
    }
    Map<String, String> options = options(file.toByteArray());
    Session session = Session.builder().build();
    for (DataFrame rows :
        List.of(
            session.read().format("protobuf").options(options).load(),
            session.readStream().format("protobuf").options(options).load())) {
      assertThat(Protos.run(rows.selectExpr("coalesce(city, '')")).column()).isEqualTo(cities);
    }
  }

  @Test
  void followsTheModeOnBrokenAndTruncatedMessages() throws Exception {
    DataFrameReader table =
        Session.builder()
            .build()
            .read()
            .format("protobuf")
            .options(options(Protos.hex("020801 01ff 020802 0508")));
    assertThatThrownBy(() -> Protos.run(table.load()))
        .hasMessageContaining("payments.pb, record 2");
    assertThat(Protos.run(table.option("mode", "PERMISSIVE").load()).column())
        .containsExactly(1, null, 2, null);
    Protos.Result dropped = Protos.run(table.option("mode", "DROPMALFORMED").load());
    assertThat(dropped.column()).containsExactly(1, 2);
    assertThat(dropped.malformed()).isEqualTo(2);
  }
}
