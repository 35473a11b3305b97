package dev.millrace.internal.peer.streams;

import dev.millrace.internal.peer.common.Output;
import dev.millrace.internal.peer.common.Payment;
import dev.millrace.internal.peer.common.Totals;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;

/** A processor that keeps totals in a store and writes output records. */
@SuppressWarnings("NullAway.Init") // Kafka Streams calls init first.
abstract class Summing extends ContextualProcessor<String, Payment, byte[], byte[]> {
  KeyValueStore<Bytes, Totals> store;

  @Override
  public final void init(ProcessorContext<byte[], byte[]> context) {
    super.init(context);
    store = context.getStateStore(Encodings.TOTALS_STORE);
  }

  final Totals add(Bytes key, Payment payment) {
    Totals totals = store.get(key);
    if (totals == null) {
      totals = new Totals();
    }
    totals.add(payment);
    store.put(key, totals);
    return totals;
  }

  final void emit(Output output, Record<?, ?> cause) {
    context().forward(new Record<>(output.key, output.value, cause.timestamp()));
  }
}
