package dev.millrace.internal.kafka.sink;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.direct.produce.Outcomes;
import dev.millrace.internal.kafka.direct.produce.OutgoingBatch;
import org.apache.kafka.common.KafkaException;

/**
 * Turns what becomes of the direct path's batches into barriers, latencies, dead letters and
 * faults.
 */
record DirectOutcomes(ClientSettings client, Deliveries deliveries, WriterContext context)
    implements Outcomes {
  @Override
  public Runnable opened() {
    Deliveries.Stretch stretch = deliveries.begin();
    return () -> deliveries.acknowledge(stretch);
  }

  /** Neighbours mostly share their produce time, and are then reported at once. */
  @Override
  public void acknowledged(OutgoingBatch batch) {
    int first = 0;
    for (int index = 1; index <= batch.count(); index++) {
      if (index == batch.count() || batch.producedMicros(index) != batch.producedMicros(first)) {
        context.acknowledged(batch.producedMicros(first), index - first);
        first = index;
      }
    }
  }

  @Override
  public void tooLarge(String topic, OutgoingBatch ofOneRecord, KafkaException cause) {
    setAside(
        topic, ofOneRecord.keyAndValueBytes(0), ofOneRecord.split(0), ofOneRecord.offset(0), cause);
  }

  /** Makes a dead letter of a record that is too large, or else throws. */
  void setAside(String topic, int size, int split, long offset, KafkaException cause) {
    MillraceException fault =
        RecordFaults.explain(client::fault, topic, size, context.describe(split, offset), cause);
    if (!context.deadLetterOutput(split, offset, fault)) {
      throw fault;
    }
  }

  @Override
  public RuntimeException lost(String topic, OutgoingBatch batch, int index, KafkaException cause) {
    return RecordFaults.explain(
        client::fault,
        topic,
        batch.keyAndValueBytes(index),
        context.describe(batch.split(index), batch.offset(index)),
        cause);
  }

  /** Fails the flow, and every barrier that is open or yet to come. */
  void fail(Throwable cause) {
    MillraceException fault =
        cause instanceof MillraceException known ? known : client.fault("writing", cause);
    if (deliveries.fail(fault)) {
      context.fail(fault);
    }
  }
}
