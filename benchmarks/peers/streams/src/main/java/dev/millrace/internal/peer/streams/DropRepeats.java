package dev.millrace.internal.peer.streams;

import static dev.millrace.internal.peer.common.Workload.DELAY_MILLIS;

import dev.millrace.internal.peer.common.Payment;
import java.time.Duration;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.processor.api.ContextualFixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;

/**
 * Passes the first payment of each transaction id, which is the record's key. Ids are filed under
 * periods as long as the delay: a window store has a map for each time, and drops old ones whole.
 */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init first.
final class DropRepeats extends ContextualFixedKeyProcessor<byte[], Payment, Payment> {
  static final String STORE = "seen";

  private static final byte[] SEEN = {};

  private WindowStore<byte[], byte[]> seen;

  static StoreBuilder<WindowStore<byte[], byte[]>> store() {
    Duration period = Duration.ofMillis(DELAY_MILLIS);
    return Stores.windowStoreBuilder(
        Stores.inMemoryWindowStore(STORE, period.multipliedBy(2), period, false),
        Serdes.ByteArray(),
        Serdes.ByteArray());
  }

  @Override
  public void init(FixedKeyProcessorContext<byte[], Payment> context) {
    super.init(context);
    seen = context.getStateStore(STORE);
  }

  @Override
  public void process(FixedKeyRecord<byte[], Payment> record) {
    byte[] id = record.key();
    long period = record.value().eventMillis / DELAY_MILLIS * DELAY_MILLIS;
    if (seen.fetch(id, period) == null
        && seen.fetch(id, period - DELAY_MILLIS) == null
        && seen.fetch(id, period + DELAY_MILLIS) == null) {
      seen.put(id, SEEN, period);
      context().forward(record);
    }
  }
}
