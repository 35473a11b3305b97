package dev.millrace.internal.benchmark.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.benchmark.workload.Payments;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceRequestData.PartitionProduceData;
import org.apache.kafka.common.message.ProduceRequestData.TopicProduceData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.ProduceResponseData.PartitionProduceResponse;
import org.apache.kafka.common.message.ProduceResponseData.TopicProduceResponse;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;

/** Writes payments to a topic in their order, with one request in flight. */
final class PaymentWriter implements AutoCloseable {
  private static final short VERSION = 9;
  private static final int TIMEOUT_MILLIS = 60_000;
  private static final int BATCH_BYTES = 128 * 1024;

  /** As many as fill a batch for each partition. */
  private static final int PER_REQUEST = 700 * Payments.PARTITIONS;

  private final Connection connection;
  private final String topic;
  private final Payments payments;
  private final ByteBuffer[] buffers = new ByteBuffer[Payments.PARTITIONS];
  private int written;
  private boolean unacknowledged;

  PaymentWriter(String brokers, String topic, Payments payments) throws IOException {
    this.connection = new Connection(brokers);
    this.topic = topic;
    this.payments = payments;
    Arrays.setAll(buffers, partition -> ByteBuffer.allocate(BATCH_BYTES));
  }

  int written() {
    return written;
  }

  /** Returns when the broker has all payments before that index. */
  void writeUpTo(int end) throws IOException {
    while (written < end) {
      int next = Math.min(end, written + PER_REQUEST);
      ProduceRequestData request = request(written, next);
      awaitAcknowledgement();
      connection.send(request, VERSION);
      unacknowledged = true;
      written = next;
    }
    awaitAcknowledgement();
  }

  private ProduceRequestData request(int from, int to) {
    TopicProduceData data = new TopicProduceData().setName(topic);
    long now = System.currentTimeMillis();
    for (int first = from; first < Math.min(to, from + Payments.PARTITIONS); first++) {
      int partition = first % Payments.PARTITIONS;
      MemoryRecordsBuilder batch =
          MemoryRecords.builder(
              buffers[partition].clear(), Compression.NONE, TimestampType.CREATE_TIME, 0);
      for (int index = first; index < to; index += Payments.PARTITIONS) {
        batch.append(now, payments.transactionId(index).getBytes(UTF_8), payments.json(index));
      }
      data.partitionData()
          .add(new PartitionProduceData().setIndex(partition).setRecords(batch.build()));
    }
    ProduceRequestData request =
        new ProduceRequestData().setAcks((short) -1).setTimeoutMs(TIMEOUT_MILLIS);
    request.topicData().add(data);
    return request;
  }

  private void awaitAcknowledgement() throws IOException {
    if (unacknowledged) {
      unacknowledged = false;
      for (TopicProduceResponse response :
          new ProduceResponseData(connection.receive(ApiKeys.PRODUCE, VERSION), VERSION)
              .responses()) {
        for (PartitionProduceResponse partition : response.partitionResponses()) {
          Connection.check(partition.errorCode());
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    connection.close();
  }
}
