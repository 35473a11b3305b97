package dev.millrace.internal.kafka.source;

import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.Topics;
import dev.millrace.internal.kafka.direct.fetch.BatchDecoder;
import dev.millrace.internal.kafka.direct.fetch.Fetched;
import dev.millrace.internal.kafka.direct.fetch.Fetcher;
import dev.millrace.internal.kafka.source.Cursors.Cursor;
import dev.millrace.internal.row.RowWriter;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads one task's partitions with Fetch requests from the task's own thread. */
final class DirectReader implements SourceReader {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private final ClientSettings client;
  private final Topics topics;
  private final Cursors cursors;
  private final RecordRows rows;
  private final ReaderContext context;
  private final Fetcher fetcher;
  private final BatchDecoder decoder;
  private final Set<TopicPartition> assigned = new HashSet<>();
  private final AtomicBoolean woken = new AtomicBoolean();

  /** What the decoder is in the middle of. */
  private @Nullable Fetched current;

  DirectReader(KafkaSource source, Topics topics, Cursors cursors, ReaderContext context) {
    this.client = source.client();
    this.topics = topics;
    this.cursors = cursors;
    this.context = context;
    this.rows = new RecordRows(source.includeHeaders(), context);
    ConsumerConfig config = client.open(() -> new ConsumerConfig(client.forConsumer()));
    this.decoder = new BatchDecoder(config.getBoolean(ConsumerConfig.CHECK_CRCS_CONFIG));
    this.fetcher = client.open(() -> new Fetcher(config, client.isolation()));
    assign();
  }

  @Override
  public int poll(int maxRows) {
    if (isDrained()) {
      if (cursors.update()) {
        assign();
      }
      exchange(0);
    }
    int count = 0;
    while (count < maxRows && !isDrained()) {
      if (current == null) {
        openNext();
      } else {
        count += emit(current, maxRows - count);
      }
    }
    return count;
  }

  @Override
  public void await(long timeoutNanos) {
    long startNanos = System.nanoTime();
    long leftNanos = timeoutNanos;
    while (leftNanos > 0
        && isDrained()
        && !woken.getAndSet(false)
        && !Thread.currentThread().isInterrupted()) {
      // The selector counts in milliseconds, and would spin through a shorter wait.
      exchange(-Math.floorDiv(-leftNanos, NANOS_PER_MILLI));
      leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
    }
  }

  @Override
  public void wakeup() {
    woken.set(true);
    fetcher.wakeup();
  }

  @Override
  public void copyRecord(RowWriter into) {
    rows.copyRecord(into);
  }

  @Override
  public boolean isEnded() {
    return cursors.isEnded();
  }

  @Override
  public Map<String, String> positions() {
    return cursors.positions();
  }

  @Override
  public void close() {
    decoder.close();
    fetcher.close();
  }

  private boolean isDrained() {
    return current == null && !fetcher.hasNews();
  }

  private void exchange(long timeoutMillis) {
    try {
      fetcher.exchange(timeoutMillis);
    } catch (KafkaException failed) {
      throw client.fault("reading", failed);
    }
  }

  /** A loss is taken only after the records that were fetched before it. */
  private void openNext() {
    current = fetcher.next();
    if (current != null) {
      decoder.open(current);
      context.setCaughtUp(cursors.get(current.partition()).split, false);
    } else {
      topics
          .earliest(fetcher.outOfRange())
          .forEach(
              (partition, earliest) -> {
                long next =
                    cursors.skipLoss(
                        cursors.get(partition), earliest, fetcher.divergence(partition));
                fetcher.seek(partition, next);
              });
    }
  }

  private int emit(Fetched fetched, int maxRows) {
    Cursor cursor = cursors.get(fetched.partition());
    for (int count = 0; count < maxRows; count++) {
      if (!step(cursor) || decoder.offset() >= cursor.stop) {
        // Markers, aborted records and compacted offsets may follow the last record.
        cursor.next = Math.min(cursor.stop, fetched.nextOffset());
        cursors.settle(cursor, fetched.caughtUp());
        current = null;
        return count;
      }
      while (rows.usesHeaders() && decoder.nextHeader()) {
        rows.addHeader(decoder.headerKey(), decoder.headerValue());
      }
      rows.emit(
          cursor,
          decoder.offset(),
          decoder.timestamp(),
          decoder.timestampType(),
          decoder.key(),
          decoder.value());
    }
    return maxRows;
  }

  private boolean step(Cursor cursor) {
    try {
      return decoder.next();
    } catch (KafkaException damaged) {
      throw client.fault(
          "reading %s at offset %d".formatted(cursor.assignment.partition(), cursor.next), damaged);
    }
  }

  private void assign() {
    for (TopicPartition partition : cursors.unfinished()) {
      if (assigned.add(partition)) {
        Cursor cursor = cursors.get(partition);
        fetcher.add(partition, cursor.assignment.topicId(), cursor.next, cursor.stop);
      }
    }
  }
}
