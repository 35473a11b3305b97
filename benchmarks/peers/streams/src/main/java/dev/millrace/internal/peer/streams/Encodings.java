package dev.millrace.internal.peer.streams;

import dev.millrace.internal.peer.common.Payment;
import dev.millrace.internal.peer.common.Totals;
import java.nio.ByteBuffer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** Fixed binary layouts for the repartition topic and the store of totals. */
final class Encodings {
  static final String TOTALS_STORE = "totals";

  /** The group travels as the record's key. */
  static final Serde<Payment> PAYMENT =
      Serdes.serdeFrom(
          (topic, payment) ->
              ByteBuffer.allocate(24)
                  .putDouble(payment.amount)
                  .putLong(payment.eventMillis)
                  .putLong(payment.sentNanos)
                  .array(),
          (topic, bytes) -> payment(ByteBuffer.wrap(bytes)));

  private static final Serde<Totals> TOTALS =
      Serdes.serdeFrom(
          (topic, totals) ->
              ByteBuffer.allocate(Totals.BYTES)
                  .putLong(totals.count)
                  .putDouble(totals.amount)
                  .putLong(totals.sentNanos)
                  .array(),
          (topic, bytes) -> totals(ByteBuffer.wrap(bytes)));

  private Encodings() {}

  static StoreBuilder<KeyValueStore<Bytes, Totals>> totalsStore() {
    return Stores.keyValueStoreBuilder(
            Stores.inMemoryKeyValueStore(TOTALS_STORE), Serdes.Bytes(), TOTALS)
        .withCachingEnabled();
  }

  private static Payment payment(ByteBuffer bytes) {
    Payment payment = new Payment();
    payment.amount = bytes.getDouble();
    payment.eventMillis = bytes.getLong();
    payment.sentNanos = bytes.getLong();
    return payment;
  }

  private static Totals totals(ByteBuffer bytes) {
    Totals totals = new Totals();
    totals.count = bytes.getLong();
    totals.amount = bytes.getDouble();
    totals.sentNanos = bytes.getLong();
    return totals;
  }
}
