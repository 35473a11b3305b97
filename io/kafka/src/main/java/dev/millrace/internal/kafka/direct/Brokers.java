package dev.millrace.internal.kafka.direct;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.BootstrapConfiguration;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.MetadataRecoveryStrategy;
import org.apache.kafka.clients.NetworkClient;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.internals.ClusterResourceListeners;
import org.apache.kafka.common.memory.MemoryPool;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.network.NetworkReceive;
import org.apache.kafka.common.network.Selector;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.internals.LogContext;

/**
 * One reader's or writer's connections, and the metadata of its topics. It has no thread: all I/O,
 * metadata updates included, happens in {@code network().poll}.
 */
public final class Brokers implements AutoCloseable {

  private final Metrics metrics = new Metrics();

  private final TopicsMetadata metadata;
  private final NetworkClient network;

  /**
   * Connects to nothing yet. Call it within {@link ClientSettings#open}, which names what is wrong
   * with the settings.
   *
   * @param config a {@code ConsumerConfig} or a {@code ProducerConfig}
   * @param maxInFlight requests on one connection
   * @param createTopics whether asking for a missing topic may create it
   * @param responses gives the buffers that responses are read into, and is not told when they have
   *     been parsed
   */
  public Brokers(
      AbstractConfig config, int maxInFlight, boolean createTopics, MemoryPool responses) {
    String clientId = config.getString(CommonClientConfigs.CLIENT_ID_CONFIG);
    List<String> servers = config.getList(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG);
    LogContext logContext = new LogContext("[Direct clientId=" + clientId + "] ");
    metadata = new TopicsMetadata(config, createTopics, logContext);
    ClientUtils.maybeBootstrapMetadataSynchronously(config, servers, metadata);
    BootstrapConfiguration bootstrap = ClientUtils.bootstrapConfiguration(config, servers);
    // As ClientUtils.createNetworkClient does it, which takes no pool.
    Selector selector =
        new Selector(
            NetworkReceive.UNLIMITED,
            config.getLong(CommonClientConfigs.CONNECTIONS_MAX_IDLE_MS_CONFIG),
            metrics,
            Time.SYSTEM,
            "direct",
            Map.of(),
            /* metricsPerConnection= */ false,
            /* recordTimePerConnection= */ false,
            ClientUtils.createChannelBuilder(config, Time.SYSTEM, logContext),
            responses,
            logContext);
    network =
        new NetworkClient(
            selector,
            metadata,
            clientId,
            maxInFlight,
            config.getLong(CommonClientConfigs.RECONNECT_BACKOFF_MS_CONFIG),
            config.getLong(CommonClientConfigs.RECONNECT_BACKOFF_MAX_MS_CONFIG),
            config.getInt(CommonClientConfigs.SEND_BUFFER_CONFIG),
            config.getInt(CommonClientConfigs.RECEIVE_BUFFER_CONFIG),
            config.getInt(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG),
            config.getLong(CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MS_CONFIG),
            config.getLong(CommonClientConfigs.SOCKET_CONNECTION_SETUP_TIMEOUT_MAX_MS_CONFIG),
            Time.SYSTEM,
            /* discoverBrokerVersions= */ true,
            new ApiVersions(),
            logContext,
            config.getLong(CommonClientConfigs.METADATA_RECOVERY_REBOOTSTRAP_TRIGGER_MS_CONFIG),
            MetadataRecoveryStrategy.forName(
                config.getString(CommonClientConfigs.METADATA_RECOVERY_STRATEGY_CONFIG)),
            bootstrap,
            config.getBoolean("metadata.cluster.check.enable"));
  }

  /** Only its {@code wakeup} may be called by another thread. */
  public NetworkClient network() {
    return network;
  }

  public Metadata metadata() {
    return metadata;
  }

  /** Keeps the topic's metadata from now on. If it is new, the next poll asks for it. */
  public void watch(String topic) {
    if (metadata.topics.add(topic)) {
      metadata.requestUpdateForNewTopics();
    }
  }

  /** Leaves the topic out of further requests for metadata. */
  public void forget(String topic) {
    metadata.topics.remove(topic);
  }

  /** Drops what is in flight. */
  @Override
  public void close() {
    network.close();
    metrics.close();
  }

  /** The plain class would ask for every topic of the cluster. */
  private static final class TopicsMetadata extends Metadata {
    private final Set<String> topics = new HashSet<>();
    private final boolean createTopics;

    TopicsMetadata(AbstractConfig config, boolean createTopics, LogContext logContext) {
      super(
          config.getLong(CommonClientConfigs.RETRY_BACKOFF_MS_CONFIG),
          config.getLong(CommonClientConfigs.RETRY_BACKOFF_MAX_MS_CONFIG),
          config.getLong(CommonClientConfigs.METADATA_MAX_AGE_CONFIG),
          logContext,
          new ClusterResourceListeners());
      this.createTopics = createTopics;
    }

    @Override
    protected MetadataRequest.Builder newMetadataRequestBuilder() {
      return new MetadataRequest.Builder(List.copyOf(topics), createTopics);
    }

    @Override
    protected MetadataRequest.Builder newMetadataRequestBuilderForNewTopics() {
      return newMetadataRequestBuilder();
    }
  }
}
