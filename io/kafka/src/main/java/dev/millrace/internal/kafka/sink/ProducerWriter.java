package dev.millrace.internal.kafka.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/** Writes one task's rows with the stock producer. */
record ProducerWriter(
    Outlet outlet,
    Destinations destinations,
    RecordEncoder encoder,
    Deliveries deliveries,
    WriterContext context)
    implements SinkWriter {

  @Override
  public void write(Row row) {
    if (deliveries.hasFailed()) {
      return; // The flow is stopping, no barrier will pass, and this row must not overtake the lost
      // one.
    }
    ProducerRecord<byte[], byte[]> record;
    try {
      record = toRecord(row);
    } catch (MillraceException unfit) {
      if (context.deadLetterOutput(context.origin().split(), context.origin().offset(), unfit)) {
        return;
      }
      throw unfit;
    }
    destinations.check(
        record.topic(), requireNonNullElse(record.partition(), RecordEncoder.ANY_PARTITION));
    Delivery delivery = new Delivery(this, record);
    try {
      if (destinations.isTooLarge(record, delivery.size)) {
        throw new RecordTooLargeException(
            "The topic takes at most %d bytes".formatted(destinations.sizeLimit(record.topic())));
      }
      outlet.send(record, delivery);
    } catch (InterruptException stopping) {
      deliveries.fail(stopping);
      throw stopping;
    } catch (KafkaException failed) {
      delivery.onCompletion(null, failed);
    }
  }

  /** The producer's own thread sends each record as soon as it can. */
  @Override
  public void flush() {}

  @Override
  public CompletableFuture<Void> barrier(long checkpointId) {
    return deliveries.barrier();
  }

  @Override
  public void close() {}

  private ProducerRecord<byte[], byte[]> toRecord(Row row) {
    String topic = encoder.topic(row);
    int partition = encoder.partition(row);
    return new ProducerRecord<>(
        topic,
        partition == RecordEncoder.ANY_PARTITION ? null : partition,
        copy(encoder.key(row)),
        copy(encoder.value(row)),
        headers(encoder.headers(row)));
  }

  private static byte @Nullable [] copy(@Nullable Bytes bytes) {
    return bytes == null ? null : bytes.toArray();
  }

  private static @Nullable List<Header> headers(@Nullable Row array) {
    if (array == null) {
      return null;
    }
    List<Header> headers = new ArrayList<>();
    Row header = new Row();
    Bytes cell = new Bytes();
    for (int i = 0; i < array.size(); i++) {
      if (array.isNull(i) || array.getRow(i, header).isNull(0)) {
        throw new MillraceException(
            "KAFKA_NULL_HEADER_KEY",
            "The column `headers` holds a header without a key. Filter it out.");
      }
      String key = new String(header.getBytes(0, cell).toArray(), UTF_8);
      headers.add(
          new RecordHeader(key, header.isNull(1) ? null : header.getBytes(1, cell).toArray()));
    }
    return headers;
  }

  /** One record on its way. It keeps what an error would name, and not the record's bytes. */
  private static final class Delivery implements Callback {
    private final ProducerWriter writer;
    private final Deliveries.Stretch stretch;
    private final String topic;
    private final int size;
    private final int split;
    private final long offset;
    private final long producedMicros;

    Delivery(ProducerWriter writer, ProducerRecord<byte[], byte[]> record) {
      Origin origin = writer.context().origin();
      this.writer = writer;
      this.stretch = writer.deliveries().begin();
      this.topic = record.topic();
      this.size =
          (record.key() == null ? 0 : record.key().length)
              + (record.value() == null ? 0 : record.value().length);
      this.split = origin.split();
      this.offset = origin.offset();
      this.producedMicros = origin.producedMicros();
    }

    @Override
    public void onCompletion(@Nullable RecordMetadata metadata, @Nullable Exception failed) {
      if (failed == null) {
        writer.context().acknowledged(producedMicros, 1);
        writer.deliveries().acknowledge(stretch);
        return;
      }
      if (isBystander(failed)) {
        return; // It stays unacknowledged, and the record that is to blame fails the flow.
      }
      MillraceException fault = explain(failed);
      if (failed instanceof RecordTooLargeException
          && writer.context().deadLetterOutput(split, offset, fault)) {
        writer.deliveries().acknowledge(stretch);
      } else if (writer.deliveries().fail(fault)) {
        writer.context().fail(fault);
      }
    }

    /**
     * A broker refuses a whole batch for one record. Only this text tells the others from that one.
     */
    private static boolean isBystander(Exception failed) {
      return failed.getClass() == KafkaException.class
          && String.valueOf(failed.getMessage())
              .startsWith("Failed to append record because it was part of a batch");
    }

    private MillraceException explain(Exception failed) {
      MillraceException fault =
          writer
              .outlet()
              .fault(
                  "writing %d bytes to the topic `%s` (from %s)"
                      .formatted(size, topic, writer.context().describe(split, offset)),
                  failed);
      if (failed instanceof InvalidRecordException || failed instanceof InvalidTimestampException) {
        return new MillraceException(
            "KAFKA_RECORD_REJECTED",
            fault.getDetail()
                + " Change the row or the topic's settings; a compacted topic needs a `key` that is not NULL.");
      }
      return failed instanceof RecordTooLargeException
          ? new MillraceException(
              "KAFKA_RECORD_TOO_LARGE",
              fault.getDetail()
                  + " Make the row smaller, or raise both `kafka.max.request.size` and the topic's `max.message.bytes`.")
          : fault;
    }
  }
}
