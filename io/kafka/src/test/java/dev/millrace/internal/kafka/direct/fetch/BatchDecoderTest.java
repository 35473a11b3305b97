package dev.millrace.internal.kafka.direct.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.millrace.internal.bytes.Bytes;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;

/** Compares the decoder with kafka-clients' own, on logs that kafka-clients wrote. */
class BatchDecoderTest {
  private static final TopicPartition PARTITION = new TopicPartition("events", 0);

  private final BatchDecoder decoder = new BatchDecoder(true);

  private record Seen(
      long offset,
      long timestamp,
      TimestampType type,
      ByteBuffer key,
      ByteBuffer value,
      List<Header> headers) {}

  @Test
  void readsRandomLogsAsKafkaClientsDoes() {
    int records = 0;
    for (int seed = 0; seed < 300; seed++) {
      Log log = new Log(new Random(seed));
      long from = log.start + log.random.nextInt(5);
      boolean committedOnly = log.random.nextBoolean();
      List<Seen> expected = stock(log.bytes());
      expected.removeIf(
          seen ->
              seen.offset() < from
                  || (committedOnly && log.abortedOffsets.contains(seen.offset())));

      assertThat(direct(decoder, log.bytes(), from, committedOnly ? log.aborted : List.of()))
          .as("seed %d", seed)
          .isEqualTo(expected);
      records += expected.size();
    }
    assertThat(records).isGreaterThan(10_000);
  }

  @Test
  void theChecksumCatchesEveryChangedByteThatItCovers() {
    for (CompressionType codec : CompressionType.values()) {
      ByteBuffer batch = batchOf(codec, 3).buffer();
      for (int at = BatchHeader.CHECKSUM; at < batch.limit(); at++) {
        ByteBuffer damaged = changed(batch, at, 4);
        assertThatThrownBy(() -> direct(decoder, damaged, 0, List.of()))
            .isInstanceOf(CorruptRecordException.class);
      }
    }
  }

  @Test
  void withoutChecksumsDamageGivesKafkasRecordsOrAnError() {
    BatchDecoder trusting = new BatchDecoder(false);
    Random random = new Random(1);
    ByteBuffer batch = batchOf(CompressionType.NONE, 4).buffer();
    int refused = 0;
    for (int round = 0; round < 2_000; round++) {
      ByteBuffer damaged =
          changed(
              batch,
              random.nextInt(BatchHeader.RECORD_COUNT, batch.limit()),
              random.nextInt(1, 256));
      try {
        List<Seen> seen = direct(trusting, damaged, Long.MIN_VALUE, List.of());
        assertThat(assertDoesNotThrow(() -> stock(damaged))).as("round %d", round).isEqualTo(seen);
      } catch (InvalidRecordException expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(100, 1_900);
  }

  @Test
  void allocatesNothingForARecord() {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (CompressionType codec : List.of(CompressionType.NONE, CompressionType.LZ4)) {
      Fetched fetched =
          new Fetched(PARTITION, batchOf(codec, 50_000).buffer(), 0, 50_000, List.of(), true);
      count(fetched);
      long before = threads.getCurrentThreadAllocatedBytes();
      int records = count(fetched);
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(records);
    }
  }

  private int count(Fetched fetched) {
    int count = 0;
    for (decoder.open(fetched); decoder.next() && decoder.nextHeader(); ) {
      count++;
    }
    return count;
  }

  private static MemoryRecords batchOf(CompressionType codec, int count) {
    Header[] headers = {new RecordHeader("h", new byte[] {1})};
    return MemoryRecords.withRecords(
        Compression.of(codec).build(),
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    new SimpleRecord(
                        i, ("k" + i).getBytes(UTF_8), ("value " + i).getBytes(UTF_8), headers))
            .toArray(SimpleRecord[]::new));
  }

  private static ByteBuffer changed(ByteBuffer batch, int at, int bits) {
    ByteBuffer copy = ByteBuffer.allocate(batch.limit()).put(batch.duplicate()).flip();
    return copy.put(at, (byte) (copy.get(at) ^ bits));
  }

  private static List<Seen> stock(ByteBuffer bytes) {
    List<Seen> seen = new ArrayList<>();
    for (RecordBatch batch : MemoryRecords.readableRecords(bytes.slice()).batches()) {
      for (Record record : batch.isControlBatch() ? List.<Record>of() : batch) {
        seen.add(
            new Seen(
                record.offset(),
                record.timestamp(),
                batch.timestampType(),
                record.key(),
                record.value(),
                List.of(record.headers())));
      }
    }
    return seen;
  }

  private static List<Seen> direct(
      BatchDecoder decoder, ByteBuffer bytes, long from, List<AbortedTransaction> aborted) {
    List<Seen> seen = new ArrayList<>();
    decoder.open(new Fetched(PARTITION, bytes, from, Long.MAX_VALUE, aborted, true));
    while (decoder.next()) {
      List<Header> headers = new ArrayList<>();
      while (decoder.nextHeader()) {
        headers.add(new RecordHeader(copy(decoder.headerKey()), copy(decoder.headerValue())));
      }
      seen.add(
          new Seen(
              decoder.offset(),
              decoder.timestamp(),
              decoder.timestampType(),
              copy(decoder.key()),
              copy(decoder.value()),
              headers));
    }
    return seen;
  }

  private static ByteBuffer copy(Bytes bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes.toArray());
  }

  /** A partition's log: all formats and codecs, gaps, and the transactions of three producers. */
  private static final class Log {
    private static final int PADDING = 7;

    final Random random;
    final long start;
    final List<AbortedTransaction> aborted = new ArrayList<>();
    final Set<Long> abortedOffsets = new HashSet<>();
    private final Map<Long, List<Long>> open = new HashMap<>();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private long next;

    Log(Random random) {
      this.random = random;
      start = random.nextBoolean() ? 0 : random.nextLong(1L << 50);
      next = start;
      out.writeBytes(new byte[PADDING]);
      for (int batches = random.nextInt(1, 30); batches > 0; batches--) {
        long producer = random.nextInt(3);
        switch (random.nextInt(8)) {
          case 0 -> addRecords((byte) random.nextInt(2), RecordBatch.NO_PRODUCER_ID);
          case 1, 2 -> addRecords(RecordBatch.MAGIC_VALUE_V2, RecordBatch.NO_PRODUCER_ID);
          case 3 -> addEmptyBatch(producer);
          case 4, 5 -> addMarker(producer);
          default -> addRecords(RecordBatch.MAGIC_VALUE_V2, producer);
        }
      }
      Collections.shuffle(aborted, random);
    }

    /** Inside a larger array, as in a response. */
    ByteBuffer bytes() {
      return ByteBuffer.wrap(out.toByteArray()).position(PADDING).slice();
    }

    private void addRecords(byte magic, long producer) {
      boolean old = magic < RecordBatch.MAGIC_VALUE_V2;
      boolean transactional = producer != RecordBatch.NO_PRODUCER_ID;
      CompressionType codec = CompressionType.forId(random.nextInt(old ? 4 : 5));
      TimestampType type =
          random.nextInt(4) == 0 ? TimestampType.LOG_APPEND_TIME : TimestampType.CREATE_TIME;
      MemoryRecordsBuilder batch =
          MemoryRecords.builder(
              ByteBuffer.allocate(256),
              magic,
              Compression.of(codec).build(),
              type,
              next,
              random.nextLong(1L << 42),
              producer,
              (short) (transactional ? 0 : -1),
              transactional ? 0 : -1,
              transactional,
              old ? -1 : 3);
      for (int count = random.nextInt(1, 20); count > 0; count--) {
        next += random.nextInt(10) == 0 ? random.nextInt(20_000) : 0;
        Header[] headers = new Header[old || random.nextBoolean() ? 0 : random.nextInt(4)];
        Arrays.setAll(headers, i -> new RecordHeader("é".repeat(random.nextInt(3)), field()));
        if (transactional) {
          open.computeIfAbsent(producer, unused -> new ArrayList<>()).add(next);
        }
        batch.appendWithOffset(
            next++,
            random.nextInt(20) == 0 ? -1 : random.nextLong(1L << random.nextInt(1, 62)),
            field(),
            field(),
            headers);
      }
      add(batch.build().buffer());
    }

    private void addMarker(long producer) {
      List<Long> offsets = open.remove(producer);
      boolean abort = random.nextBoolean();
      if (abort && offsets != null) {
        aborted.add(
            new AbortedTransaction().setProducerId(producer).setFirstOffset(offsets.get(0)));
        abortedOffsets.addAll(offsets);
      }
      add(
          MemoryRecords.withEndTransactionMarker(
                  next++,
                  0,
                  3,
                  producer,
                  (short) 0,
                  new EndTransactionMarker(
                      abort ? ControlRecordType.ABORT : ControlRecordType.COMMIT, 0))
              .buffer());
    }

    private void addEmptyBatch(long producer) {
      ByteBuffer batch = ByteBuffer.allocate(BatchHeader.SIZE);
      DefaultRecordBatch.writeEmptyHeader(
          batch,
          RecordBatch.MAGIC_VALUE_V2,
          producer,
          (short) 0,
          0,
          next,
          next + 2,
          3,
          TimestampType.CREATE_TIME,
          0,
          true,
          random.nextBoolean());
      next += 3;
      add(batch.flip());
    }

    private byte[] field() {
      if (random.nextInt(6) == 0) {
        return null;
      }
      // Now and then it is larger than the window that decompressed records pass through.
      byte[] bytes = new byte[random.nextInt(random.nextInt(400) == 0 ? 200_000 : 150)];
      random.nextBytes(bytes);
      return bytes;
    }

    private void add(ByteBuffer batch) {
      out.write(batch.array(), batch.arrayOffset() + batch.position(), batch.remaining());
    }
  }
}
