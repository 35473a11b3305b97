package dev.millrace.internal.kafka.direct.produce;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.kafka.direct.produce.PartitionQueue.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/**
 * The queue against a model of a broker's rules for sequence numbers, under faults that a real one
 * seldom shows.
 */
class PartitionQueueTest {
  private static final int LIMIT_BYTES = 400;

  @Test
  void writesEachRecordOnceAndInOrderWhateverFails() {
    Set<Errors> seen = EnumSet.noneOf(Errors.class);
    for (int seed = 0; seed < 100; seed++) {
      Run run = new Run(seed, Map.of());
      run.deliver(300);
      assertThat(run.log).as("seed %d", seed).isEqualTo(run.expected);
      assertThat(run.acknowledged).isEqualTo(run.expected);
      assertThat(run.openReceipts).isZero();
      assertThat(run.backlog.usedBytes).isZero();
      seen.addAll(run.errors);
    }
    assertThat(seen)
        .contains(
            Errors.OUT_OF_ORDER_SEQUENCE_NUMBER,
            Errors.DUPLICATE_SEQUENCE_NUMBER,
            Errors.UNKNOWN_PRODUCER_ID,
            Errors.MESSAGE_TOO_LARGE);
  }

  @Test
  void withoutIdempotenceRepeatsRecordsButLetsNoneOvertake() {
    for (int seed = 0; seed < 20; seed++) {
      Run run = new Run(seed, Map.of("acks", "1"));
      run.deliver(300);
      assertThat(run.log.stream().distinct()).as("seed %d", seed).isEqualTo(run.expected);
    }
  }

  @Test
  void takesANewProducerIdWhenTheEpochsRunOut() {
    Run run = new Run(0, Map.of());
    run.append(1);
    for (int bump = 0; bump <= Short.MAX_VALUE; bump++) {
      RecordBatch batch = run.send();
      assertThat(List.of(batch.producerId(), (long) batch.producerEpoch()))
          .isEqualTo(List.of(0L, (long) bump));
      run.queue.answer(new Refusal(Errors.UNKNOWN_PRODUCER_ID), run);
    }
    RecordBatch batch = run.send();
    assertThat(List.of(batch.producerId(), (long) batch.producerEpoch())).containsExactly(1L, 0L);
  }

  @Test
  void givesUpOnAGapOnTheLastRetryAndAtTheDeadline() {
    Run gap = new Run(0, Map.of());
    gap.append(1);
    gap.send();
    assertThatThrownBy(
            () -> gap.queue.answer(new Refusal(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER), gap))
        .isInstanceOf(OutOfOrderSequenceException.class);

    Run retried = new Run(0, Map.of("retries", "1"));
    retried.append(1);
    retried.send();
    retried.queue.answer(new Refusal(Errors.NOT_ENOUGH_REPLICAS), retried);
    assertThat(retried.queue.isDue(retried.leader)).as("due in its back-off").isFalse();
    retried.backlog.clock += 120_001;
    assertThatThrownBy(retried.backlog::review)
        .hasMessageContaining("120000 ms")
        .hasCause(Errors.NOT_ENOUGH_REPLICAS.exception());
    retried.send();
    assertThatThrownBy(() -> retried.queue.answer(new Refusal(Errors.NOT_ENOUGH_REPLICAS), retried))
        .isEqualTo(Errors.NOT_ENOUGH_REPLICAS.exception());
  }

  private static final class Run implements Outcomes, PartitionQueue.Identity {
    final List<Long> expected = new ArrayList<>();
    final List<Long> log = new ArrayList<>();
    final List<Long> acknowledged = new ArrayList<>();
    final Set<Errors> errors = EnumSet.noneOf(Errors.class);
    final Backlog backlog;
    final PartitionQueue queue;
    Node leader = new Node(0, "", 0);
    int openReceipts;
    private final Random random;
    private final Deque<RecordBatch> inFlight = new ArrayDeque<>();
    private final Deque<Integer> remembered = new ArrayDeque<>();
    private long producerId;
    private long written;
    private int brokerEpoch = -1;
    private int brokerSequence;
    private boolean forgot;

    Run(long seed, Map<String, String> given) {
      Map<String, Object> settings = new HashMap<>(given);
      settings.putAll(
          Map.of(
              "bootstrap.servers",
              "localhost:1",
              "linger.ms",
              "0",
              "key.serializer",
              ByteArraySerializer.class,
              "value.serializer",
              ByteArraySerializer.class));
      random = new Random(seed);
      backlog =
          new Backlog(ProduceSettings.of(new ProducerConfig(settings), Compression.NONE), this);
      backlog.pool.maxBytes = 1 << 20;
      queue = new PartitionQueue(new TopicPartition("topic", 0), 2 * LIMIT_BYTES, backlog);
    }

    void deliver(int records) {
      while (written < records || !queue.isEmpty()) {
        backlog.clock += 20;
        int step = random.nextInt(100);
        if (step < 35 && written < records) {
          append(random.nextInt(50) == 0 ? LIMIT_BYTES : random.nextInt(60));
        } else if (step < 75) {
          if (queue.isDue(leader)) {
            inFlight.add(send());
          }
        } else if (step < 96 && !inFlight.isEmpty()) {
          answerOne();
        } else if (step == 96) {
          leader = new Node(leader.id() + 1, "", 0);
        } else if (step == 97) {
          disconnect();
        } else if (step == 98 && log.equals(acknowledged) && inFlight.isEmpty()) {
          forgot = backlog.settings.idempotent();
        }
      }
    }

    void append(int size) {
      OutgoingRecord record = new OutgoingRecord();
      record.set(Bytes.utf8(Long.toString(written)), Bytes.of(new byte[size]));
      record.setOrigin(0, written, 0);
      queue.append(record);
      if (size < LIMIT_BYTES) {
        expected.add(written);
      }
      written++;
    }

    RecordBatch send() {
      assertThat(queue.identify(this)).isTrue();
      ByteBuffer copy = ByteBuffer.allocate(queue.dueBytes()).put(queue.send(leader).buffer());
      return MemoryRecords.readableRecords(copy.flip()).batches().iterator().next();
    }

    private void answerOne() {
      RecordBatch batch = inFlight.remove();
      Errors error = random.nextInt(10) == 0 ? Errors.NOT_LEADER_OR_FOLLOWER : write(batch);
      if (error == Errors.NONE && random.nextInt(10) == 0) {
        error = Errors.NOT_ENOUGH_REPLICAS_AFTER_APPEND;
      }
      errors.add(error);
      queue.answer(error == Errors.NONE ? null : new Refusal(error), this);
    }

    /** The first few requests had arrived. */
    private void disconnect() {
      for (int arrived = random.nextInt(6); !inFlight.isEmpty(); arrived--) {
        RecordBatch batch = inFlight.remove();
        if (arrived > 0) {
          write(batch);
        }
        queue.answer(new Refusal(Errors.NETWORK_EXCEPTION), this);
      }
    }

    private Errors write(RecordBatch batch) {
      if (batch.sizeInBytes() > LIMIT_BYTES) {
        return Errors.MESSAGE_TOO_LARGE;
      }
      if (batch.hasProducerId()) {
        int sequence = batch.baseSequence();
        if (forgot && sequence != 0) {
          return Errors.UNKNOWN_PRODUCER_ID;
        }
        boolean sameEpoch = !forgot && batch.producerEpoch() == brokerEpoch;
        if (sameEpoch && remembered.contains(sequence)) {
          return random.nextBoolean() ? Errors.NONE : Errors.DUPLICATE_SEQUENCE_NUMBER;
        }
        // From a producer that it has never seen, a broker takes any number.
        if (brokerEpoch >= 0 && sequence != (sameEpoch ? brokerSequence : 0)) {
          return Errors.OUT_OF_ORDER_SEQUENCE_NUMBER;
        }
        if (!sameEpoch) {
          remembered.clear();
        } else if (remembered.size() == 5) {
          remembered.remove();
        }
        remembered.add(sequence);
        forgot = false;
        brokerEpoch = batch.producerEpoch();
        brokerSequence = batch.lastSequence() + 1;
      }
      batch.forEach(record -> log.add(Long.valueOf(UTF_8.decode(record.key()).toString())));
      return Errors.NONE;
    }

    @Override
    public Runnable opened() {
      openReceipts++;
      return () -> openReceipts--;
    }

    @Override
    public void acknowledged(OutgoingBatch batch) {
      IntStream.range(0, batch.count()).forEach(index -> acknowledged.add(batch.offset(index)));
    }

    @Override
    public void tooLarge(String topic, OutgoingBatch ofOneRecord, KafkaException cause) {
      assertThat(expected).doesNotContain(ofOneRecord.offset(0));
    }

    @Override
    public RuntimeException lost(
        String topic, OutgoingBatch batch, int index, KafkaException cause) {
      return cause;
    }

    @Override
    public long current() {
      return producerId;
    }

    @Override
    public void retire(long spent) {
      producerId = spent + 1;
    }
  }
}
