package dev.millrace.streaming;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;

/** Writes progress reports as JSON. */
final class ProgressJson {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private ProgressJson() {}

  static String compact(Object fields) {
    return MAPPER.valueToTree(fields).toString();
  }

  static String pretty(Object fields) {
    return MAPPER.valueToTree(fields).toPrettyString();
  }

  /** As in Spark, an offset is nested when it is JSON, and a string when it is not. */
  static @Nullable Object nested(@Nullable String offset) {
    try {
      return offset == null ? null : MAPPER.readValue(offset, JsonNode.class);
    } catch (JsonProcessingException notJson) {
      return offset;
    }
  }
}
