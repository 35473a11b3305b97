package dev.millrace.internal.peer.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;

/** A record for the output topic. The generated ids need no JSON escaping. */
public final class Output {
  public byte[] key = {};
  public byte[] value = {};

  public static Output of(Payment payment) {
    return of(
        payment.transactionId,
        "{\"transaction_id\":\""
            + payment.transactionId
            + "\",\"user_id\":\""
            + payment.group
            + "\",\"amount\":"
            + text(payment.amount)
            + ",\"sent_ns\":"
            + payment.sentNanos
            + "}");
  }

  public static Output of(String user, Totals totals) {
    return of(
        user,
        "{\"user_id\":\""
            + user
            + "\",\"n\":"
            + totals.count
            + ",\"total\":"
            + text(totals.amount)
            + ",\"sent_ns\":"
            + totals.sentNanos
            + "}");
  }

  public static Output of(String group, long windowEndMillis, Totals totals) {
    return of(
        group,
        "{\""
            + Trial.WORKLOAD.groupField()
            + "\":\""
            + group
            + "\",\"window_end\":"
            + windowEndMillis
            + ",\"n\":"
            + totals.count
            + ",\"total\":"
            + text(totals.amount)
            + "}");
  }

  private static Output of(String key, String json) {
    Output output = new Output();
    output.key = key.getBytes(UTF_8);
    output.value = json.getBytes(UTF_8);
    return output;
  }

  /** Jackson's algorithm is faster than that of Java 17. */
  private static String text(double number) {
    return NumberOutput.toString(number, true);
  }
}
