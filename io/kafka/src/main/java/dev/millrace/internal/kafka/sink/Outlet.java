package dev.millrace.internal.kafka.sink;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.kafka.ClientSettings;
import java.time.Duration;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The producer that a flow's writers share. Thread-safe. */
interface Outlet {
  void send(ProducerRecord<byte[], byte[]> record, Callback callback);

  /** Names a failure of this producer, and decides whether a restart may cure it. */
  MillraceException fault(String action, Throwable cause);

  void close();

  /** Each record stands for itself, and is visible at once. */
  record Plain(ClientSettings client, KafkaProducer<byte[], byte[]> producer) implements Outlet {
    Plain(ClientSettings client) {
      this(client, ProducerRun.openProducer(client, client.forProducer()));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback hears the same.
    public void send(ProducerRecord<byte[], byte[]> record, Callback callback) {
      producer.send(record, callback);
    }

    @Override
    public MillraceException fault(String action, Throwable cause) {
      return client.fault(action, cause);
    }

    @Override
    public void close() {
      producer.close(Duration.ZERO);
    }
  }
}
