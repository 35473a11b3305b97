package dev.millrace.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import org.junit.jupiter.api.Test;

class StreamingQueryProgressTest {
  @Test
  void jsonHasSparksShape() throws Exception {
    String text =
        StreamingQueryProgress.builder()
            .name("a \"quoted\" name")
            .numInputRows(3)
            .sources(
                List.of(
                    SourceProgress.builder()
                        .endOffset("{\"events\":{\"0\":3}}")
                        .startOffset("plain text")
                        .build()))
            .stateOperators(List.of(StateOperatorProgress.builder().numRowsTotal(2).build()))
            .latencies(
                Latencies.builder()
                    .e2eLatencyMs(Percentiles.of(percentile -> percentile / 100))
                    .build())
            .build()
            .json();
    JsonNode json = new ObjectMapper().readTree(text);

    assertThat(json.fieldNames())
        .toIterable()
        .containsExactly(
            "id",
            "runId",
            "name",
            "timestamp",
            "batchId",
            "batchDuration",
            "numInputRows",
            "inputRowsPerSecond",
            "processedRowsPerSecond",
            "durationMs",
            "eventTime",
            "stateOperators",
            "sources",
            "sink",
            "latencies");
    assertThat(json.at("/name").asText()).isEqualTo("a \"quoted\" name");
    assertThat(json.at("/sources/0/endOffset/events/0").asInt()).isEqualTo(3);
    assertThat(json.at("/sources/0/startOffset").asText()).isEqualTo("plain text");
    assertThat(json.at("/stateOperators/0/numRowsTotal").asInt()).isEqualTo(2);
    assertThat(json.at("/latencies/e2eLatencyMs").toString())
        .isEqualTo("{\"P0\":0.0,\"P50\":0.5,\"P90\":0.9,\"P95\":0.95,\"P99\":0.99}");
  }
}
