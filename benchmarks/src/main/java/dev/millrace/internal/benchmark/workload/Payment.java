package dev.millrace.internal.benchmark.workload;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The fields of a payment that workloads use, as a handwritten program would parse them. */
public record Payment(String userId, double amount, long sentNanos) {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();

  public static Payment parse(byte[] json) {
    String userId = "";
    double amount = 0;
    long sentNanos = 0;
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        parser.nextToken();
        switch (field) {
          case "user_id" -> userId = parser.getText();
          case "amount" -> amount = parser.getDoubleValue();
          case "sent_ns" -> sentNanos = parser.getLongValue();
          default -> parser.skipChildren();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Payment(userId, amount, sentNanos);
  }
}
