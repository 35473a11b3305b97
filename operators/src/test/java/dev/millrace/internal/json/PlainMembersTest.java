package dev.millrace.internal.json;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.StructType;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/**
 * The tight loop against the scanner, which reads the same record when it has a tab after each
 * colon.
 */
class PlainMembersTest {
  private static final StructType TYPE =
      StructType.EMPTY
          .add("s", STRING)
          .add("i", INT)
          .add("some_long", BIGINT)
          .add("a_double_with_a_name_of_many_words", DOUBLE);
  private static final List<String> NAMES =
      List.of("s", "unwanted", "i", "some_long", "a_double_with_a_name_of_many_words");
  private static final JsonOptions OPTIONS =
      JsonOptions.forFunction(new Options("test", Map.of()), ZoneOffset.UTC);
  private static final String DAMAGE = "{}[]\",\\ 0-.eE+x\né";

  private final Random random = new Random(7159);

  @Test
  void readsWhatTheScannerReads() {
    JsonRowReader plain = new JsonRowReader(TYPE, OPTIONS);
    JsonRowReader scanned = new JsonRowReader(TYPE, OPTIONS);
    for (int i = 0; i < 50_000; i++) {
      String json = record();
      List<?> expected = read(scanned, json.replace("\":", "\":\t"));
      if (!read(plain, json).equals(expected)) {
        assertThat(read(plain, json)).as(json).isEqualTo(expected);
        fail("Only the first reading differs: " + json);
      }
    }
  }

  /** The record is a slice, and what follows it could be mistaken for more of it. */
  private List<?> read(JsonRowReader reader, String json) {
    String after = random.nextBoolean() ? "" : "12\",\"i\":1}";
    Bytes slice = new Bytes().slice(Bytes.utf8(json + after), 0, json.getBytes(UTF_8).length);
    BytesBuilder text = new BytesBuilder();
    new JsonRowWriter(TYPE, OPTIONS).write(requireNonNull(reader.read(slice)), text);
    return List.of(text.toString(), reader.malformed());
  }

  private String record() {
    String space = random.nextInt(4) == 0 ? " " : "";
    String json =
        NAMES.stream()
            .filter(name -> random.nextInt(30) > 0)
            .map(name -> '"' + name + "\":" + space + damaged(value(name)))
            .collect(joining("," + space, "{", random.nextBoolean() ? "}" : "}\n"));
    return random.nextInt(10) > 0
        ? json
        : json.substring(0, random.nextInt(1, json.length()))
            + List.of("", "}", "\n").get(random.nextInt(3));
  }

  private String value(String name) {
    String number =
        (random.nextBoolean() ? "-" : "")
            + (random.nextLong() >>> random.nextInt(64) >>> random.nextInt(4));
    return switch (name.equals("unwanted") || random.nextInt(10) == 0
        ? NAMES.get(random.nextInt(5))
        : name) {
      case "s" -> '"' + number + '"';
      case "i", "some_long" -> number;
      case "unwanted" -> "null";
      default ->
          number
              + "."
              + "0".repeat(random.nextInt(3))
              + (random.nextLong() >>> random.nextInt(32, 64));
    };
  }

  private String damaged(String value) {
    if (random.nextInt(12) > 0) {
      return value;
    }
    StringBuilder text = new StringBuilder(value);
    int at = random.nextInt(text.length());
    return (random.nextBoolean()
            ? text.deleteCharAt(at)
            : text.insert(at + random.nextInt(2), DAMAGE.charAt(random.nextInt(DAMAGE.length()))))
        .toString();
  }
}
