package dev.millrace.internal.kafka.direct.produce;

import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.config.ConfigException;

/** The producer's settings that the direct path acts on, read as the stock producer reads them. */
public record ProduceSettings(
    short acks,
    boolean idempotent,
    int maxInFlight,
    int retries,
    long backOffMillis,
    long maxBackOffMillis,
    long lingerMillis,
    int requestTimeoutMillis,
    long deliveryTimeoutMillis,
    long maxBlockMillis,
    long topicIdleMillis,
    int batchBytes,
    int requestBytes,
    long bufferBytes,
    boolean ignoresKeys,
    Compression compression) {

  public static ProduceSettings of(ProducerConfig config, Compression compression) {
    long linger = config.getLong("linger.ms");
    int requestTimeout = config.getInt("request.timeout.ms");
    int requestBytes = config.getInt("max.request.size");
    long deliveryTimeout = config.getInt("delivery.timeout.ms");
    if (deliveryTimeout < linger + requestTimeout
        && config.originals().containsKey("delivery.timeout.ms")) {
      throw new ConfigException(
          "delivery.timeout.ms must be at least linger.ms + request.timeout.ms, which is "
              + (linger + requestTimeout));
    }
    return new ProduceSettings(
        Short.parseShort(config.getString("acks")),
        config.getBoolean("enable.idempotence"),
        config.getInt("max.in.flight.requests.per.connection"),
        config.getInt("retries"),
        config.getLong("retry.backoff.ms"),
        config.getLong("retry.backoff.max.ms"),
        linger,
        requestTimeout,
        Math.max(deliveryTimeout, linger + requestTimeout),
        config.getLong("max.block.ms"),
        config.getLong("metadata.max.idle.ms"),
        Math.min(config.getInt("batch.size"), requestBytes),
        requestBytes,
        config.getLong("buffer.memory"),
        config.getBoolean("partitioner.ignore.keys"),
        compression);
  }

  /** The pause after that many failures in a row. */
  long backOffMillis(int failures) {
    return (long)
        Math.min((double) maxBackOffMillis, Math.scalb((double) backOffMillis, failures - 1));
  }
}
