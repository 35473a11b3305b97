package dev.millrace.internal.kafka.sink;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.ExactlyOnce;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.Topics;
import dev.millrace.internal.options.Options;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.TransactionAbortedException;
import org.jspecify.annotations.Nullable;

/**
 * What one flow's transactions go by, and what their failures mean.
 *
 * @param commitTopic a group keeps offsets only for a topic that exists
 */
record TransactionSettings(
    ClientSettings client, String commitTopic, UUID flowId, Duration timeout) {
  private static final String COMMIT_TOPIC = "millrace.commitTopic";
  private static final String TIMEOUT = "transaction.timeout.ms";

  /** A transaction stays open for an interval, and then until its checkpoint is durable. */
  private static final Duration TIME_FOR_A_CHECKPOINT = Duration.ofMinutes(2);

  /**
   * Checks the options of an exactly-once sink, and returns the topic that its commits are kept
   * under.
   */
  static String check(Options options, @Nullable String topic) {
    refuseUnless(
        options, "kafka.acks", value -> value.equalsIgnoreCase("all") || value.equals("-1"));
    refuseUnless(options, "kafka.enable.idempotence", Boolean::parseBoolean);
    refuseUnless(options, "kafka.retries", value -> Integer.parseInt(value) > 0);
    String commitTopic = options.string(COMMIT_TOPIC).map(String::strip).orElse(topic);
    if (commitTopic == null) {
      throw options.error(
          "MISSING_OPTION",
          ExactlyOnce.OPTION,
          "To be exactly-once without `topic`, %s needs the option `%s`. Name any topic that will stay: Kafka notes the commits under its name, and nothing is written to it."
              .formatted(options.owner(), COMMIT_TOPIC));
    }
    if (!Topics.isLegalName(commitTopic)) {
      throw options.invalid(COMMIT_TOPIC, "the name of one topic");
    }
    return commitTopic;
  }

  static TransactionSettings of(
      ClientSettings client, String commitTopic, UUID flowId, Duration interval) {
    Object given = client.forProducer().get(TIMEOUT);
    Duration timeout =
        given == null
            ? interval.plus(TIME_FOR_A_CHECKPOINT)
            : Duration.ofMillis(Long.parseLong(given.toString().strip()));
    if (timeout.compareTo(interval) <= 0) {
      throw new AnalysisException(
          "KAFKA_TRANSACTION_TIMEOUT",
          "The option `kafka.%s` of %s is %d, so Kafka would abort each transaction before its checkpoint, which comes every %d ms. Raise the option, or remove it."
              .formatted(TIMEOUT, client.owner(), timeout.toMillis(), interval.toMillis()));
    }
    return new TransactionSettings(client, commitTopic, flowId, timeout);
  }

  /** The group whose one offset is the id of the last checkpoint committed. */
  String group() {
    return "millrace-commits-" + flowId;
  }

  /** The ids depend on neither the run nor its parallelism, so each run fences all before it. */
  Map<String, Object> forProducer(int index) {
    Map<String, Object> settings = client.forProducer();
    settings.put("transactional.id", "millrace-" + flowId + "-" + index);
    settings.put(TIMEOUT, (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE));
    return settings;
  }

  /**
   * Kafka answers alike whether it timed a transaction out or another run took over. The age tells
   * them apart, so that two runs do not fence each other in turn.
   */
  MillraceException fault(String action, Throwable cause, Duration transactionAge) {
    MillraceException plain = client.fault(action, cause);
    for (Throwable link = cause; link != null; link = link.getCause()) {
      if (String.valueOf(link.getMessage()).contains("transaction.max.timeout.ms")) {
        return new AnalysisException(
            "KAFKA_TRANSACTION_TIMEOUT",
            "Kafka at %s allows no transaction of %d ms, which %s asks for. Raise the brokers' `transaction.max.timeout.ms`, or shorten the checkpoint interval or `kafka.%s`."
                .formatted(client.servers(), timeout.toMillis(), client.owner(), TIMEOUT));
      }
      boolean fenced =
          link instanceof ProducerFencedException || link instanceof InvalidProducerEpochException;
      boolean aborted =
          link instanceof InvalidTxnStateException
              || link instanceof InvalidPidMappingException
              || link instanceof TransactionAbortableException
              || link instanceof TransactionAbortedException;
      if ((fenced || aborted) && transactionAge.compareTo(timeout) >= 0) {
        return new TransientFault(
            "KAFKA_TRANSACTION_TIMEOUT",
            "Kafka aborted a transaction of %s that was open for more than %d ms. Its rows are written again. If checkpoints take this long, raise `kafka.%s`."
                .formatted(client.owner(), timeout.toMillis(), TIMEOUT),
            null);
      }
      if (fenced) {
        return new MillraceException(
            "SINK_FENCED",
            "Another run of this flow has taken over %s at %s, so this one stops. Keep one run for each checkpoint location and its copies."
                .formatted(client.owner(), client.servers()));
      }
      if (aborted) {
        return new TransientFault("KAFKA_TRANSACTION_ABORTED", plain.getDetail(), null);
      }
    }
    return plain;
  }

  private static void refuseUnless(Options options, String key, Predicate<String> fits) {
    if (!options.string(key).map(String::strip).map(fits::test).orElse(true)) {
      throw options.error(
          "UNSUPPORTED_OPTION",
          key,
          "Remove the option `%s` from %s: transactions do not work with this value."
              .formatted(key, options.owner()));
    }
  }
}
