package dev.millrace.internal.kafka.direct.produce;

import org.apache.kafka.common.KafkaException;

/** Hears what becomes of the batches, on whichever thread is driving the sender. */
public interface Outcomes {
  /** A batch was begun. The result is run once each of its records is acknowledged or set aside. */
  Runnable opened();

  void acknowledged(OutgoingBatch batch);

  /**
   * Returns if the record was set aside, so that the rest may go on. Otherwise throws the fault.
   */
  void tooLarge(String topic, OutgoingBatch ofOneRecord, KafkaException cause);

  /** Names the fault of a record that will not be delivered. Nothing more is sent after it. */
  RuntimeException lost(String topic, OutgoingBatch batch, int index, KafkaException cause);
}
