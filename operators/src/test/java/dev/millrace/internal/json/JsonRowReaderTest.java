package dev.millrace.internal.json;

import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What is particular to files, the modes and the limits. */
class JsonRowReaderTest {
  private static final StructType SCHEMA = StructType.EMPTY.add("id", INT).add("note", STRING);

  @Test
  void anArrayOnALineIsSeveralRows() {
    JsonRowReader reader = reader("PERMISSIVE");
    assertThat(values(reader.read(Bytes.utf8("[{\"id\":1},{\"id\":2,\"note\":[1.50, 2]}]"))))
        .containsExactly(1, null);
    assertThat(values(reader.next())).containsExactly(2, "[1.50, 2]");
    assertThat(reader.next()).isNull();
  }

  @Test
  void theModeDecidesWhatBecomesOfAMismatch() {
    Bytes json = Bytes.utf8("{\"id\":\"private\",\"note\":\"kept\"}");
    assertThat(values(reader("PERMISSIVE").read(json))).containsExactly(null, "kept");
    assertThat(reader("DROPMALFORMED").read(json)).isNull();
    assertThatThrownBy(() -> reader("FAILFAST").read(json))
        .hasMessageContaining("`$.id`")
        .hasMessageNotContaining("private");
  }

  @Test
  void textPastALimitIsMalformed() {
    JsonRowReader reader = reader("PERMISSIVE");
    for (int depth : new int[] {JsonScanner.MAX_DEPTH - 1, JsonScanner.MAX_DEPTH, 100_000}) {
      reader.read(Bytes.utf8("{\"other\":" + "[".repeat(depth) + "]".repeat(depth) + "}"));
      assertThat(reader.malformed()).isEqualTo(depth >= JsonScanner.MAX_DEPTH);
    }
    reader.read(Bytes.utf8("{\"other\":" + "9".repeat(JsonScanner.MAX_NUMBER_LENGTH + 1) + "}"));
    assertThat(reader.malformed()).isTrue();
  }

  @Test
  void invalidUtf8BecomesTheReplacementCharacter() {
    byte[] latin1 = "{\"note\":\"café\"}".getBytes(StandardCharsets.ISO_8859_1);
    Row row = requireNonNull(reader("PERMISSIVE").read(Bytes.of(latin1)));
    assertThat(row.getBytes(1, new Bytes()).toArray())
        .isEqualTo(("caf" + Character.toString(0xFFFD)).getBytes(UTF_8));
  }

  private static JsonRowReader reader(String mode) {
    return new JsonRowReader(
        SCHEMA, JsonOptions.forReading(new Options("test", Map.of("mode", mode)), ZoneOffset.UTC));
  }

  private static List<@Nullable Object> values(@Nullable Row row) {
    return JavaValues.toList(requireNonNull(row), SCHEMA);
  }
}
