package dev.millrace.internal.peer.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.internal.peer.common.Trial;
import dev.millrace.internal.peer.common.Workload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Fetches, sums and produces in turn. Both topics have two partitions, on one broker. */
@SuppressWarnings("ByteBufferBackingArray") // A connection allocates its buffers whole.
public final class WirePeer {
  private static final int PARTITIONS = 2;
  private static final int PRODUCE = 0;
  private static final int FETCH = 1;
  private static final int FETCH_WAIT_MILLIS = 500;
  private static final int FETCH_BYTES = 500_000;

  private final Connection fetches = new Connection(Trial.BROKERS);
  private final Connection produces = new Connection(Trial.BROKERS);
  private final byte[] inputTopic = Trial.INPUT_TOPIC.getBytes(US_ASCII);
  private final byte[] outputTopic = Trial.OUTPUT_TOPIC.getBytes(US_ASCII);
  private final long[] offsets = new long[PARTITIONS];
  private final Batch[] batches = {new Batch(), new Batch()};
  private final CRC32C checksum = new CRC32C();
  private final ArraySum sum = new ArraySum();
  private boolean unacknowledged;

  private WirePeer() throws IOException {}

  public static void main(String[] arguments) throws IOException {
    if (Trial.WORKLOAD.kind() != Workload.Kind.SUM) {
      Trial.refuse("wire runs only the grouped sum.");
    }
    WirePeer peer = new WirePeer();
    while (true) {
      peer.fetch();
      peer.produce();
    }
  }

  private void fetch() throws IOException {
    ByteBuffer request = fetches.begin(FETCH, 4);
    request.putInt(-1).putInt(FETCH_WAIT_MILLIS).putInt(1).putInt(2 << 20).put((byte) 0);
    putTopic(request, inputTopic, PARTITIONS);
    for (int partition = 0; partition < PARTITIONS; partition++) {
      request.putInt(partition).putLong(offsets[partition]).putInt(FETCH_BYTES);
    }
    fetches.send();

    // Skips the correlation id, the throttle time and the topic.
    ByteBuffer response = fetches.receive().position(14 + inputTopic.length);
    for (int left = response.getInt(); left > 0; left--) {
      int partition = response.getInt();
      check(response.getShort());
      response.position(response.position() + 20); // Two offsets, and no aborted transactions.
      int size = response.getInt();
      int end = response.position() + size;
      readBatches(partition, response, end);
      response.position(end);
    }
  }

  private void readBatches(int partition, ByteBuffer response, int end) throws IOException {
    int start = response.position();
    while (start + Batch.LENGTH_END <= end) {
      int stop = start + Batch.LENGTH_END + response.getInt(start + Batch.LENGTH_AT);
      if (stop > end) {
        return; // The last batch may be cut off.
      }
      checksum.reset();
      checksum.update(
          response.array(), start + Batch.CHECKSUM_END, stop - start - Batch.CHECKSUM_END);
      if ((int) checksum.getValue() != response.getInt(start + Batch.CHECKSUM_AT)) {
        throw new IOException("A fetched batch fails its checksum.");
      }
      offsets[partition] =
          response.getLong(start) + response.getInt(start + Batch.LAST_OFFSET_DELTA_AT) + 1;
      response.position(start + Batch.HEADER_BYTES);
      while (response.position() < stop) {
        readRecord(response);
      }
      start = stop;
    }
  }

  private void readRecord(ByteBuffer response) {
    int size = Varints.read(response);
    int end = response.position() + size;
    response.get(); // Attributes.
    Varints.read(response); // Timestamp delta.
    Varints.read(response); // Offset delta.
    int keyLength = Math.max(0, Varints.read(response));
    Varints.read(response.position(response.position() + keyLength));
    sum.add(response.array(), response.position(), batches);
    response.position(end);
  }

  /** Keeps one request in flight, with {@code acks=all}. */
  private void produce() throws IOException {
    int filled = (batches[0].isEmpty() ? 0 : 1) + (batches[1].isEmpty() ? 0 : 1);
    if (filled == 0) {
      return;
    }
    ByteBuffer request = produces.begin(PRODUCE, 3);
    request
        .putShort((short) -1)
        .putShort((short) -1)
        .putInt(30_000); // Transaction, acks, time-out.
    putTopic(request, outputTopic, filled);
    long nowMillis = System.currentTimeMillis();
    for (int partition = 0; partition < PARTITIONS; partition++) {
      if (!batches[partition].isEmpty()) {
        batches[partition].moveTo(request.putInt(partition), nowMillis);
      }
    }
    if (unacknowledged) {
      check(produces.receive().getShort(18 + outputTopic.length));
    }
    produces.send();
    unacknowledged = true;
  }

  private static void putTopic(ByteBuffer request, byte[] name, int partitions) {
    request.putInt(1).putShort((short) name.length).put(name).putInt(partitions);
  }

  private static void check(short errorCode) throws IOException {
    if (errorCode != 0) {
      throw new IOException("The broker answered with error " + errorCode + ".");
    }
  }
}
