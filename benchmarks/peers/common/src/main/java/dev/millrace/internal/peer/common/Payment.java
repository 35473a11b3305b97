package dev.millrace.internal.peer.common;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.millrace.internal.peer.common.Workload.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;

/** An input record. Its fields are public so that Flink takes it for a POJO. */
public final class Payment {
  private static final JsonFactory JSON =
      JsonFactory.builder().enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER).build();
  private static final boolean FILTER = Trial.WORKLOAD.kind() == Kind.FILTER;
  private static final boolean ENRICH = Trial.WORKLOAD.kind() == Kind.ENRICH;
  private static final boolean WINDOWED = Trial.WORKLOAD.windowMillis() > 0;

  public String transactionId = "";

  /** The user, or after {@link Regions#join} the region. */
  public String group = "";

  public String merchant = "";
  public double amount;
  public long eventMillis;
  public long sentNanos;

  /** Decodes only the fields that the workload uses, as a query planner would. */
  public static Payment parse(byte[] json) {
    Payment payment = new Payment();
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
        parser.nextToken();
        switch (field) {
          case "transaction_id" -> payment.transactionId = FILTER || ENRICH ? parser.getText() : "";
          case "user_id" -> payment.group = ENRICH ? "" : parser.getText();
          case "merchant" -> payment.merchant = ENRICH ? parser.getText() : "";
          case "amount" -> payment.amount = parser.getDoubleValue();
          case "event_time" -> payment.eventMillis = WINDOWED ? parser.getLongValue() : 0;
          case "sent_ns" -> payment.sentNanos = WINDOWED ? 0 : parser.getLongValue();
          default -> parser.skipChildren();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return payment;
  }

  public boolean large() {
    return amount > Workload.LARGE_AMOUNT;
  }
}
