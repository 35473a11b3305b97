package dev.millrace.internal.kafka.direct.produce;

import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * One partition's batches, from the one being filled to those in flight, and the rules that keep
 * them in order.
 *
 * <p>When the oldest batch fails, the answers to those behind it are ignored. Once all have come,
 * the batches are sent again with the same sequence numbers, by which the broker drops any that it
 * already has.
 */
final class PartitionQueue {
  /** A broker recognises a repeat of only this many of a producer's latest batches. */
  private static final int REMEMBERED_BATCHES = 5;

  /** After so long a silence, retention may have made the broker forget this producer. */
  private static final long REMEMBERED_MILLIS = 10_000;

  final TopicPartition partition;
  private final Backlog backlog;
  private final ProduceSettings settings;
  private final Deque<OutgoingBatch> waiting = new ArrayDeque<>();
  private final Deque<OutgoingBatch> sent = new ArrayDeque<>();
  private @Nullable OutgoingBatch open;
  private int batchBytes;

  private long producerId = RecordBatch.NO_PRODUCER_ID;
  private short epoch = RecordBatch.NO_PRODUCER_EPOCH;
  private int oldestSequence;
  private int nextSequence;

  private int inFlight;
  private int leaderId;
  private long pipelineUntilMillis;
  private long retryAt;
  private int failures;
  private @Nullable Refusal refusal;
  private @Nullable Refusal lastRefusal;

  /** Whether the backlog lists it. */
  boolean listed;

  /** Where producer ids come from. Each begins at epoch 0. */
  interface Identity {
    /** {@link RecordBatch#NO_PRODUCER_ID} until a broker has given one. */
    long current();

    /** For an id whose epochs a partition has used up. The other partitions keep it. */
    void retire(long spent);
  }

  /** Why a batch was not acknowledged, and the record that the broker blames, or else the first. */
  record Refusal(Errors error, @Nullable String message, int index) {
    Refusal(Errors error) {
      this(error, null, 0);
    }

    KafkaException toException() {
      return error.exception(message);
    }
  }

  PartitionQueue(TopicPartition partition, int batchBytes, Backlog backlog) {
    this.partition = partition;
    this.batchBytes = batchBytes;
    this.backlog = backlog;
    this.settings = backlog.settings;
  }

  /** Returns whether a batch was filled, which is the time to send. */
  boolean append(OutgoingRecord record) {
    OutgoingBatch batch = open;
    if (batch != null) {
      int before = batch.plainBytes();
      if (batch.append(record, backlog.wallMillis, batchBytes)) {
        backlog.usedBytes += batch.plainBytes() - before + OutgoingBatch.NOTE_BYTES;
        return false;
      }
    }
    beginBatch(record);
    return batch != null;
  }

  private void beginBatch(OutgoingRecord record) {
    seal();
    OutgoingBatch batch = backlog.pool.take().begin(backlog.wallMillis);
    batch.openedAt = backlog.clock;
    batch.receipt = backlog.outcomes.opened();
    batch.append(record, backlog.wallMillis, batchBytes);
    open = batch;
    backlog.usedBytes += batch.usedBytes();
    backlog.list(this);
  }

  void seal() {
    if (open != null) {
      open.seal();
      waiting.add(open);
      open = null;
    }
  }

  boolean isEmpty() {
    return sent.isEmpty() && !hasUnsent();
  }

  boolean hasUnsent() {
    return open != null || !waiting.isEmpty();
  }

  /** Whether batches wait for the broker. */
  boolean isBehind() {
    return failures > 0 || !waiting.isEmpty();
  }

  /** Whether the order allows a batch to go to that leader now. */
  boolean isDue(Node leader) {
    if (waiting.isEmpty()
        && (open == null || backlog.clock - open.openedAt < settings.lingerMillis())) {
      return false;
    }
    if (sent.isEmpty()) {
      return backlog.clock >= retryAt || leader.id() != leaderId;
    }
    // A broker that does not know the producer takes any sequence number, so could let a batch
    // overtake.
    return settings.idempotent()
        && backlog.wallMillis < pipelineUntilMillis
        && leader.id() == leaderId
        && sent.size() < REMEMBERED_BATCHES;
  }

  /** Whether it has the producer id that it needs, which it takes as soon as there is one. */
  boolean identify(Identity ids) {
    if (settings.idempotent() && producerId == RecordBatch.NO_PRODUCER_ID) {
      producerId = ids.current();
      epoch = 0;
      return producerId != RecordBatch.NO_PRODUCER_ID;
    }
    return true;
  }

  /** The size of the batch that is due. */
  int dueBytes() {
    if (waiting.isEmpty()) {
      seal();
    }
    return waiting.element().sentBytes();
  }

  /** Takes the batch whose size was just asked for. It must get one {@link #answer}. */
  MemoryRecords send(Node leader) {
    OutgoingBatch batch = waiting.remove();
    sent.add(batch);
    inFlight++;
    leaderId = leader.id();
    int sequence = settings.idempotent() ? nextSequence : RecordBatch.NO_SEQUENCE;
    nextSequence = DefaultRecordBatch.incrementSequence(nextSequence, batch.count());
    return batch.stamp(producerId, epoch, sequence);
  }

  /** Answers come in the order of sending, since all batches in flight share one connection. */
  void answer(@Nullable Refusal refused, Identity ids) {
    inFlight--;
    if (refusal == null) {
      if (refused == null || refused.error() == Errors.DUPLICATE_SEQUENCE_NUMBER) {
        acknowledge(sent.remove());
      } else {
        refusal = refused;
        pipelineUntilMillis = 0;
      }
    }
    if (refusal != null && inFlight == 0) {
      lastRefusal = refusal;
      refusal = null;
      while (!sent.isEmpty()) {
        waiting.push(sent.removeLast());
      }
      nextSequence = oldestSequence;
      recover(lastRefusal, ids);
    }
  }

  private void acknowledge(OutgoingBatch batch) {
    oldestSequence = DefaultRecordBatch.incrementSequence(oldestSequence, batch.count());
    failures = 0;
    retryAt = 0;
    lastRefusal = null;
    pipelineUntilMillis = backlog.wallMillis + REMEMBERED_MILLIS;
    backlog.outcomes.acknowledged(batch);
    finish(batch);
  }

  private void finish(OutgoingBatch batch) {
    Runnable receipt = batch.receipt;
    backlog.usedBytes -= batch.usedBytes();
    backlog.pool.give(batch);
    if (receipt != null) {
      receipt.run();
    }
  }

  /**
   * An oldest batch that is out of sequence is not retried: the broker has lost records that it had
   * acknowledged, and only a restart from the checkpoint writes those again.
   */
  private void recover(Refusal refused, Identity ids) {
    Errors error = refused.error();
    if (error == Errors.MESSAGE_TOO_LARGE || error == Errors.RECORD_LIST_TOO_LARGE) {
      shrink(waiting.remove(), refused);
      renumber(ids);
      return;
    }
    boolean forgotten = error == Errors.UNKNOWN_PRODUCER_ID;
    if (!(forgotten || error.exception() instanceof RetriableException)
        || failures == settings.retries()) {
      throw backlog.outcomes.lost(
          partition.topic(), waiting.element(), refused.index(), refused.toException());
    }
    if (forgotten) {
      renumber(ids);
    }
    retryAt = backlog.clock + settings.backOffMillis(++failures);
  }

  private void shrink(OutgoingBatch batch, Refusal refused) {
    if (batch.count() == 1) {
      backlog.outcomes.tooLarge(
          partition.topic(),
          batch,
          new RecordTooLargeException(refused.toException().getMessage()));
    } else {
      int half = batch.count() / 2;
      batchBytes =
          Math.min(batchBytes, Math.max(batch.plainBytes() / 2, Backlog.SMALL_BATCH_BYTES));
      pushPiece(batch, half, batch.count()).receipt = batch.receipt;
      pushPiece(batch, 0, half);
      batch.receipt = null;
    }
    finish(batch);
  }

  private OutgoingBatch pushPiece(OutgoingBatch batch, int from, int until) {
    OutgoingBatch piece = backlog.pool.take();
    batch.copyTo(piece, from, until);
    backlog.usedBytes += piece.usedBytes();
    waiting.push(piece);
    return piece;
  }

  /**
   * Counts from zero under a new epoch, which also shuts out a stray request with the old numbers.
   */
  private void renumber(Identity ids) {
    oldestSequence = 0;
    nextSequence = 0;
    if (epoch == Short.MAX_VALUE) {
      ids.retire(producerId);
      producerId = RecordBatch.NO_PRODUCER_ID;
    } else if (settings.idempotent()) {
      epoch++;
    }
  }

  void checkDeadline() {
    OutgoingBatch oldest =
        !sent.isEmpty() ? sent.peek() : !waiting.isEmpty() ? waiting.peek() : open;
    if (oldest != null && backlog.clock - oldest.openedAt > settings.deliveryTimeoutMillis()) {
      String detail =
          "Partition %d acknowledged nothing within `kafka.delivery.timeout.ms`, %d ms"
              .formatted(partition.partition(), settings.deliveryTimeoutMillis());
      throw backlog.outcomes.lost(
          partition.topic(),
          oldest,
          0,
          new TimeoutException(detail, lastRefusal == null ? null : lastRefusal.toException()));
    }
  }
}
