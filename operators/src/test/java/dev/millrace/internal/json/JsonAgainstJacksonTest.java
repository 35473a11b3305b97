package dev.millrace.internal.json;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Random values of random types, read and written by us and by Jackson. */
class JsonAgainstJacksonTest {
  private static final int CASES = 3000;
  private static final List<AtomicType> SCALARS =
      List.of(BOOLEAN, INT, BIGINT, DOUBLE, STRING, STRING);
  private static final int[] CHARACTERS =
      "abcdefgh \"\\/'\n\t\b\0\037\177éß€日😀".codePoints().toArray();
  private static final JsonOptions STRICT =
      JsonOptions.forFunction(
          new Options(
              "test",
              Map.of(
                  "allowSingleQuotes",
                  "false",
                  "allowNonNumericNumbers",
                  "false",
                  "ignoreNullFields",
                  "false")),
          ZoneOffset.UTC);

  private final Random random = new Random(8259);
  private final ObjectMapper jackson = new ObjectMapper();

  @Test
  void writesWhatJacksonWrites() throws IOException {
    for (int i = 0; i < CASES; i++) {
      StructType type = struct(3);
      Map<String, @Nullable Object> value = object(type);
      assertThat(write(type, JavaValues.toRow(stored(value, type), type)))
          .isEqualTo(jackson.writeValueAsString(value));
    }
  }

  @Test
  void readsWhatJacksonWritesInAnyOrderAmongOtherFields() throws IOException {
    for (int i = 0; i < CASES / 3; i++) {
      StructType type = struct(3);
      JsonRowReader reader = new JsonRowReader(type, STRICT);
      for (int record = 0; record < 4; record++) {
        Map<String, @Nullable Object> value = object(type);
        Map<String, @Nullable Object> wider = new LinkedHashMap<>(value);
        wider.put("other " + text(), value(type(2)));
        List<String> names = new ArrayList<>(wider.keySet());
        Collections.shuffle(names, random);
        names.forEach(name -> wider.put(name, wider.remove(name)));
        byte[] json =
            (record == 0 ? jackson.writerWithDefaultPrettyPrinter() : jackson.writer())
                .writeValueAsBytes(wider);
        assertThat(write(type, requireNonNull(reader.read(Bytes.of(json)))))
            .isEqualTo(jackson.writeValueAsString(value));
        assertThat(reader.malformed()).isFalse();
      }
    }
  }

  @Test
  void findsTheSameSyntaxErrors() throws IOException {
    String damage = "{}[]\",:\\ 0-.eEtnu\n";
    JsonRowReader skipper = new JsonRowReader(StructType.EMPTY, STRICT);
    for (int i = 0; i < CASES * 5; i++) {
      StringBuilder json =
          new StringBuilder(jackson.writeValueAsString(object(struct(2))).replace("😀", "x"));
      int at = random.nextInt(1, json.length());
      switch (i % 3) {
        case 0 -> json.deleteCharAt(at);
        case 1 -> json.insert(at, damage.charAt(random.nextInt(damage.length())));
        default -> json.setLength(at);
      }
      skipper.read(Bytes.utf8(json.toString()));
      assertThat(skipper.malformed()).as("%s", json).isEqualTo(!isValid(json.toString()));
    }
  }

  private boolean isValid(String json) {
    try (JsonParser parser = jackson.createParser(json)) {
      parser.nextToken();
      parser.skipChildren();
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private static String write(StructType type, Row row) {
    BytesBuilder out = new BytesBuilder();
    new JsonRowWriter(type, STRICT).write(row, out);
    return out.view().toString();
  }

  private DataType type(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(6)) {
      case 0 -> struct(depth - 1);
      case 1 -> new ArrayType(type(depth - 1));
      case 2 -> new MapType(STRING, type(depth - 1));
      default -> SCALARS.get(random.nextInt(SCALARS.size()));
    };
  }

  private StructType struct(int depth) {
    return new StructType(
        IntStream.range(0, random.nextInt(5))
            .mapToObj(i -> new StructType.Field(i + text(), type(depth)))
            .toList());
  }

  private Map<String, @Nullable Object> object(StructType type) {
    Map<String, @Nullable Object> members = new LinkedHashMap<>();
    type.fields().forEach(field -> members.put(field.name(), value(field.type())));
    return members;
  }

  private @Nullable Object value(DataType type) {
    if (random.nextInt(8) == 0) {
      return null;
    }
    if (type instanceof StructType struct) {
      return object(struct);
    }
    if (type instanceof ArrayType array) {
      return Stream.generate(() -> value(array.element())).limit(random.nextInt(4)).toList();
    }
    if (type instanceof MapType map) {
      return object(
          new StructType(
              Stream.generate(() -> new StructType.Field(text(), map.value()))
                  .limit(random.nextInt(4))
                  .toList()));
    }
    return switch ((AtomicType) type) {
      case BOOLEAN -> random.nextBoolean();
      case INT -> random.nextInt();
      case BIGINT -> random.nextLong() >> random.nextInt(64);
      case DOUBLE -> random.nextInt() / Math.pow(10, random.nextInt(16));
      default -> text();
    };
  }

  private String text() {
    return random
        .ints(random.nextInt(20), 0, random.nextBoolean() ? 8 : CHARACTERS.length)
        .mapToObj(i -> Character.toString(CHARACTERS[i]))
        .collect(joining());
  }

  /** Jackson takes a struct as a map, and {@link JavaValues} as a list. */
  private static List<@Nullable Object> stored(Map<?, ?> struct, StructType type) {
    List<@Nullable Object> fields = new ArrayList<>();
    type.fields().forEach(field -> fields.add(stored(struct.get(field.name()), field.type())));
    return fields;
  }

  private static @Nullable Object stored(@Nullable Object value, DataType type) {
    if (value instanceof List<?> list) {
      return list.stream().map(element -> stored(element, ((ArrayType) type).element())).toList();
    }
    if (!(value instanceof Map<?, ?> map)) {
      return value;
    }
    if (type instanceof StructType struct) {
      return stored(map, struct);
    }
    Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
    map.forEach((key, member) -> entries.put(key, stored(member, ((MapType) type).value())));
    return entries;
  }
}
