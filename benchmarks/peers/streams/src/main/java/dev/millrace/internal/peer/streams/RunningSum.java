package dev.millrace.internal.peer.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.peer.common.Output;
import dev.millrace.internal.peer.common.Payment;
import dev.millrace.internal.peer.common.Totals;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.Record;

/** Writes the user's totals for every payment. */
final class RunningSum extends Summing {
  @Override
  public void process(Record<String, Payment> record) {
    Totals totals = add(Bytes.wrap(record.key().getBytes(UTF_8)), record.value());
    emit(Output.of(record.key(), totals), record);
  }
}
