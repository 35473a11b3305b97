package dev.millrace.internal.kafka.source;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.options.Options;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;

/** Spark's JSON for partitions and their offsets, as options and progress reports hold it. */
final class PartitionJson {
  private PartitionJson() {}

  static Set<TopicPartition> readPartitions(Options options, String key) {
    Supplier<AnalysisException> invalid =
        () -> options.invalid(key, "JSON such as {\"events\":[0,1]}");
    Set<TopicPartition> partitions = new HashSet<>();
    for (Map.Entry<String, JsonNode> topic : members(options.required(key), invalid)) {
      if (!topic.getValue().isArray()) {
        throw invalid.get();
      }
      topic
          .getValue()
          .forEach(index -> partitions.add(partition(topic.getKey(), index.asText(), invalid)));
    }
    return partitions;
  }

  static Map<TopicPartition, Long> readNumbers(
      Options options, String key, long least, String expected) {
    Supplier<AnalysisException> invalid = () -> options.invalid(key, expected);
    Map<TopicPartition, Long> numbers = new HashMap<>();
    for (Map.Entry<String, JsonNode> topic : members(options.required(key), invalid)) {
      if (!topic.getValue().isObject()) {
        throw invalid.get();
      }
      for (Map.Entry<String, JsonNode> entry : topic.getValue().properties()) {
        JsonNode number = entry.getValue();
        if (!number.isIntegralNumber()
            || !number.canConvertToLong()
            || number.longValue() < least) {
          throw invalid.get();
        }
        numbers.put(partition(topic.getKey(), entry.getKey(), invalid), number.longValue());
      }
    }
    return numbers;
  }

  static String write(Map<TopicPartition, Long> offsets) {
    Map<String, Map<Integer, Long>> topics = new TreeMap<>();
    offsets.forEach(
        (partition, offset) ->
            topics
                .computeIfAbsent(partition.topic(), unused -> new TreeMap<>())
                .put(partition.partition(), offset));
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    topics.forEach(
        (topic, partitions) -> {
          ObjectNode member = json.putObject(topic);
          partitions.forEach((index, offset) -> member.put(index.toString(), offset));
        });
    return json.toString();
  }

  private static Set<Map.Entry<String, JsonNode>> members(
      String text, Supplier<AnalysisException> invalid) {
    try {
      JsonNode json =
          new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(text);
      if (!json.isObject()) {
        throw invalid.get();
      }
      return json.properties();
    } catch (JsonProcessingException malformed) {
      throw invalid.get();
    }
  }

  private static TopicPartition partition(
      String topic, String index, Supplier<AnalysisException> invalid) {
    if (!index.matches("\\d{1,9}")) {
      throw invalid.get();
    }
    return new TopicPartition(topic, Integer.parseInt(index));
  }
}
