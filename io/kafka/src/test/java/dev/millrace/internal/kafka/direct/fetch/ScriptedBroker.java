package dev.millrace.internal.kafka.direct.fetch;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.ApiVersion;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;

/**
 * Leads one partition on loopback, and answers fetches as a real broker does only at bad moments.
 */
final class ScriptedBroker implements AutoCloseable {
  static final TopicPartition PARTITION = new TopicPartition("events", 0);
  static final Uuid TOPIC_ID = new Uuid(1, 2);

  final List<FetchRequestData> fetches = new CopyOnWriteArrayList<>();
  volatile int leaderEpoch = 1;
  volatile Uuid topicId = TOPIC_ID;
  volatile int metadataRequests;
  private final BlockingQueue<FetchResponseData> answers = new LinkedBlockingQueue<>();
  private final FetchResponseData hangUp = new FetchResponseData().setSessionId(-1);
  private final ServerSocket server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final short fetchVersion;

  ScriptedBroker(int fetchVersion) throws IOException {
    this.fetchVersion = (short) fetchVersion;
    threads.execute(this::accept);
  }

  String address() {
    return server.getInetAddress().getHostAddress() + ":" + server.getLocalPort();
  }

  /** Queues the answer to a fetch. One that finds no answer queued waits for it. */
  void answer(PartitionData part, int throttleMillis) {
    FetchResponseData response = new FetchResponseData().setThrottleTimeMs(throttleMillis);
    response
        .responses()
        .add(
            new FetchableTopicResponse()
                .setTopic(PARTITION.topic())
                .setTopicId(TOPIC_ID)
                .setPartitions(List.of(part)));
    answers.add(response);
  }

  void answerByHangingUp() {
    answers.add(hangUp);
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdownNow();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        threads.execute(() -> serve(socket));
      }
    } catch (IOException closed) {
      threads.shutdownNow();
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      DataInputStream in = new DataInputStream(socket.getInputStream());
      while (true) {
        ByteBuffer request = ByteBuffer.wrap(in.readNBytes(in.readInt()));
        RequestHeader header = RequestHeader.parse(request);
        ApiMessage body =
            switch (header.apiKey()) {
              case API_VERSIONS -> versions();
              case METADATA -> metadata();
              default ->
                  fetch(new FetchRequestData(new ByteBufferAccessor(request), header.apiVersion()));
            };
        if (body.equals(hangUp)) {
          return;
        }
        ByteBuffer response =
            RequestUtils.serialize(
                header.toResponseHeader().data(),
                header.toResponseHeader().headerVersion(),
                body,
                header.apiVersion());
        socket
            .getOutputStream()
            .write(
                ByteBuffer.allocate(4 + response.remaining())
                    .putInt(response.remaining())
                    .put(response)
                    .array());
      }
    } catch (IOException | InterruptedException ended) {
      Thread.currentThread().interrupt();
    }
  }

  private ApiMessage fetch(FetchRequestData request) throws InterruptedException {
    fetches.add(request);
    return answers.take();
  }

  private ApiMessage versions() {
    ApiVersionsResponseData response = new ApiVersionsResponseData();
    response
        .apiKeys()
        .add(new ApiVersion().setApiKey(ApiKeys.FETCH.id).setMaxVersion(fetchVersion));
    response
        .apiKeys()
        .add(new ApiVersion().setApiKey(ApiKeys.METADATA.id).setMaxVersion((short) 12));
    return response;
  }

  private synchronized ApiMessage metadata() {
    metadataRequests++;
    MetadataResponseData response = new MetadataResponseData().setClusterId("cluster");
    response
        .brokers()
        .add(
            new MetadataResponseBroker()
                .setHost(server.getInetAddress().getHostAddress())
                .setPort(server.getLocalPort()));
    response
        .topics()
        .add(
            new MetadataResponseTopic()
                .setName(PARTITION.topic())
                .setTopicId(topicId)
                .setPartitions(
                    List.of(new MetadataResponsePartition().setLeaderEpoch(leaderEpoch))));
    return response;
  }
}
