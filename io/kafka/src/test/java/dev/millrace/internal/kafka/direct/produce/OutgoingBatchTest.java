package dev.millrace.internal.kafka.direct.produce;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutgoingBatchTest {
  private final Random random = new Random(6);

  @ParameterizedTest
  @EnumSource(CompressionType.class)
  void encodesAndSplitsAsKafkaClientsDo(CompressionType type) {
    Compression compression = Compression.of(type).build();
    OutgoingBatch batch = new OutgoingBatch(compression);
    OutgoingBatch piece = new OutgoingBatch(compression);
    for (int round = 0; round < 40; round++) {
      List<SimpleRecord> records =
          Stream.generate(this::anyRecord)
              .limit(1 + random.nextInt(round % 8 == 0 ? 200 : 6))
              .toList();
      batch.begin(records.get(0).timestamp());
      for (int index = 0; index < records.size(); index++) {
        SimpleRecord record = records.get(index);
        assertThat(batch.append(viewOf(record, index), record.timestamp(), Integer.MAX_VALUE))
            .isTrue();
      }
      batch.seal();
      assertSame(batch, records, compression);
      assertSame(batch, records, compression); // A retry stamps it again.

      int from = random.nextInt(records.size());
      int until = from + 1 + random.nextInt(records.size() - from);
      batch.copyTo(piece, from, until);
      assertSame(piece, records.subList(from, until), compression);
      assertThat(List.of((long) piece.split(0), piece.offset(0), piece.producedMicros(0)))
          .containsExactly(-1L, (long) from, 7L * from);
    }
  }

  @Test
  void onlyItsFirstRecordMayPassTheLimit() {
    OutgoingRecord record = viewOf(new SimpleRecord(0, new byte[100]), 0);
    OutgoingBatch batch = new OutgoingBatch(Compression.NONE).begin(0);
    int two =
        MemoryRecords.withRecords(
                Compression.NONE,
                new SimpleRecord(0, new byte[100]),
                new SimpleRecord(0, new byte[100]))
            .sizeInBytes();
    assertThat(batch.append(record, 0, 10)).isTrue();
    assertThat(batch.append(record, 0, two - 1)).isFalse();
    assertThat(batch.append(record, 0, two)).isTrue();
    assertThat(batch.plainBytes()).isEqualTo(two);
  }

  @Test
  void placesKeysAsKafkaClientsDo() {
    for (int round = 0; round < 2_000; round++) {
      byte[] key = new byte[random.nextInt(40)];
      random.nextBytes(key);
      int partitions = 1 + random.nextInt(1_000);
      assertThat(KeyHash.of(requireNonNull(inTheMiddle(ByteBuffer.wrap(key)))) % partitions)
          .isEqualTo(BuiltInPartitioner.partitionForKey(key, partitions));
    }
  }

  private void assertSame(
      OutgoingBatch batch, List<SimpleRecord> records, Compression compression) {
    long producerId = random.nextLong(Long.MAX_VALUE);
    short epoch = (short) random.nextInt(Short.MAX_VALUE);
    int sequence = random.nextInt(Integer.MAX_VALUE);
    MemoryRecords expected =
        MemoryRecords.withIdempotentRecords(
            compression, producerId, epoch, sequence, records.toArray(SimpleRecord[]::new));
    MemoryRecords actual = batch.stamp(producerId, epoch, sequence);
    assertThat(actual.sizeInBytes()).isEqualTo(batch.sentBytes());
    if (compression.type() == CompressionType.NONE) {
      assertThat(actual.buffer()).isEqualTo(expected.buffer());
    }
    // A codec's bytes depend on how its input was cut into writes, so here what they mean is
    // compared.
    assertThat(contentOf(actual)).isEqualTo(contentOf(expected));
  }

  private static List<Object> contentOf(MemoryRecords records) {
    List<Object> content = new ArrayList<>();
    for (MutableRecordBatch batch : records.batches()) {
      batch.ensureValid();
      content.add(
          List.of(
              batch.compressionType(),
              batch.producerId(),
              batch.producerEpoch(),
              batch.lastSequence(),
              batch.lastOffset(),
              batch.maxTimestamp()));
      batch.forEach(content::add);
    }
    return content;
  }

  private SimpleRecord anyRecord() {
    Header[] headers =
        new Header[random.nextInt(4) > 0 ? 0 : random.nextInt(random.nextInt(10) == 0 ? 80 : 4)];
    Arrays.setAll(headers, index -> new RecordHeader("é".repeat(random.nextInt(3)), anyBytes(40)));
    // The clock may step either way.
    long timestamp =
        1_800_000_000_000L
            + (random.nextBoolean() ? 0 : random.nextLong() >> random.nextInt(26, 64));
    return new SimpleRecord(
        timestamp, anyBytes(70), anyBytes(random.nextInt(20) == 0 ? 70_000 : 200), headers);
  }

  private byte @Nullable [] anyBytes(int bound) {
    if (random.nextInt(6) == 0) {
      return null;
    }
    byte[] bytes = new byte[random.nextInt(6) == 0 ? 0 : random.nextInt(bound)];
    if (random.nextBoolean()) {
      random.nextBytes(bytes);
    }
    return bytes;
  }

  private static OutgoingRecord viewOf(SimpleRecord record, int index) {
    OutgoingRecord view = new OutgoingRecord();
    view.set(inTheMiddle(record.key()), inTheMiddle(record.value()));
    view.setOrigin(-1, index, 7L * index);
    if (record.headers().length > 0 || index % 2 == 0) {
      view.beginHeaders(record.headers().length);
    }
    for (Header header : record.headers()) {
      view.addHeaderPart(Bytes.utf8(header.key()));
      view.addHeaderPart(inTheMiddle(Utils.wrapNullable(header.value())));
    }
    return view;
  }

  private static @Nullable Bytes inTheMiddle(@Nullable ByteBuffer bytes) {
    if (bytes == null) {
      return null;
    }
    byte[] padded = new byte[bytes.remaining() + 6];
    Arrays.fill(padded, (byte) -1);
    bytes.duplicate().get(padded, 3, bytes.remaining());
    return new Bytes().wrap(padded, 3, bytes.remaining());
  }
}
