package dev.millrace.internal.peer.streams;

import static dev.millrace.internal.peer.common.Workload.DELAY_MILLIS;
import static dev.millrace.internal.peer.common.Workload.SLIDE_MILLIS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.peer.common.Output;
import dev.millrace.internal.peer.common.Payment;
import dev.millrace.internal.peer.common.Totals;
import dev.millrace.internal.peer.common.Trial;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueIterator;

/**
 * Sums panes one slide long, and merges them into a window when it closes. The DSL would update
 * every window of a payment. Keys are a pane's start and then the group, so a window is one range.
 */
final class ClosedWindows extends Summing {
  private long nextEndMillis;

  @Override
  public void process(Record<String, Payment> record) {
    long eventMillis = record.value().eventMillis;
    long watermarkMillis = eventMillis - DELAY_MILLIS;
    if (nextEndMillis == 0) {
      nextEndMillis = paneStart(watermarkMillis) + SLIDE_MILLIS;
    }
    // A late payment's pane has been merged for the last time.
    if (eventMillis >= nextEndMillis - Trial.WORKLOAD.windowMillis()) {
      add(key(paneStart(eventMillis), record.key()), record.value());
    }
    for (; nextEndMillis <= watermarkMillis; nextEndMillis += SLIDE_MILLIS) {
      close(nextEndMillis, record);
    }
  }

  private void close(long endMillis, Record<?, ?> cause) {
    long startMillis = endMillis - Trial.WORKLOAD.windowMillis();
    Map<String, Totals> windows = new HashMap<>();
    List<Bytes> expired = new ArrayList<>();
    try (KeyValueIterator<Bytes, Totals> panes =
        store.range(key(startMillis, ""), key(endMillis, ""))) {
      while (panes.hasNext()) {
        KeyValue<Bytes, Totals> pane = panes.next();
        byte[] key = pane.key.get();
        String group = new String(key, Long.BYTES, key.length - Long.BYTES, UTF_8);
        windows.computeIfAbsent(group, absent -> new Totals()).merge(pane.value);
        if (ByteBuffer.wrap(key).getLong() == startMillis) {
          expired.add(pane.key);
        }
      }
    }
    expired.forEach(store::delete);
    windows.forEach((group, totals) -> emit(Output.of(group, endMillis, totals), cause));
  }

  private static long paneStart(long millis) {
    return millis - millis % SLIDE_MILLIS;
  }

  private static Bytes key(long paneStartMillis, String group) {
    byte[] name = group.getBytes(UTF_8);
    return Bytes.wrap(
        ByteBuffer.allocate(Long.BYTES + name.length).putLong(paneStartMillis).put(name).array());
  }
}
