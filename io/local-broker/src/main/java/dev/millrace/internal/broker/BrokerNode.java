package dev.millrace.internal.broker;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** One Kafka server that is both broker and controller: its settings, its folder and its life. */
final class BrokerNode {
  private static final String HOST = "127.0.0.1";
  private static final String CONTROLLER = "CONTROLLER";
  private static final int NODE_ID = 1;

  private final Path folder;
  private final String address;
  private final Properties settings;
  private @Nullable KafkaRaftServer server;

  private BrokerNode(Path folder, String address, Properties settings) {
    this.folder = folder;
    this.address = address;
    this.settings = settings;
  }

  /** Picks free ports and prepares an empty data folder. */
  static BrokerNode format(Map<String, String> overrides) {
    try (ServerSocket clients = new ServerSocket(0, 1, InetAddress.getAllByName(HOST)[0]);
        ServerSocket quorum = new ServerSocket(0, 1, InetAddress.getAllByName(HOST)[0])) {
      Path folder = Files.createTempDirectory("millrace-broker-");
      new Formatter()
          .setPrintStream(
              new PrintStream(OutputStream.nullOutputStream(), false, StandardCharsets.UTF_8))
          .setClusterId(Uuid.randomUuid().toString())
          .setNodeId(NODE_ID)
          .setControllerListenerName(CONTROLLER)
          .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
          .setMetadataLogDirectory(folder.toString())
          .addDirectory(folder.toString())
          .run();
      String address = HOST + ":" + clients.getLocalPort();
      Properties settings = settings(folder, address, HOST + ":" + quorum.getLocalPort());
      settings.putAll(overrides);
      return new BrokerNode(folder, address, settings);
    } catch (Exception failed) {
      throw new IllegalStateException("The local broker could not be set up: " + failed, failed);
    }
  }

  String address() {
    return address;
  }

  void start() {
    server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    server.startup();
  }

  void stop() {
    if (server != null) {
      server.shutdown();
      server.awaitShutdown();
      server = null;
    }
  }

  void deleteData() {
    try {
      Utils.delete(folder.toFile());
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  private static Properties settings(Path folder, String address, String controllerAddress) {
    Properties settings = new Properties();
    settings.put("node.id", String.valueOf(NODE_ID));
    settings.put("process.roles", "broker,controller");
    settings.put("log.dirs", folder.toString());
    settings.put(
        "listeners", "PLAINTEXT://%s,%s://%s".formatted(address, CONTROLLER, controllerAddress));
    settings.put("controller.listener.names", CONTROLLER);
    settings.put("controller.quorum.voters", NODE_ID + "@" + controllerAddress);
    settings.put("auto.create.topics.enable", "false");

    // A lone node can neither replicate nor hand its partitions over.
    for (String log : List.of("offsets.topic", "transaction.state.log")) {
      settings.put(log + ".replication.factor", "1");
      settings.put(log + ".num.partitions", "1");
    }
    settings.put("transaction.state.log.min.isr", "1");
    settings.put("controlled.shutdown.enable", "false");

    // Quick to start and to come back, yet not fenced when the machine is busy.
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("broker.heartbeat.interval.ms", "200");
    settings.put("broker.session.timeout.ms", "4000");

    // It shares a heap and a few cores with whatever uses it.
    settings.put("num.network.threads", "1");
    settings.put("num.io.threads", "2");
    settings.put("background.threads", "2");
    settings.put("group.coordinator.threads", "1");
    settings.put("log.cleaner.dedupe.buffer.size", "4194304");
    settings.put("socket.send.buffer.bytes", "-1");
    settings.put("socket.receive.buffer.bytes", "-1");

    // Recorded events are replayed with their old timestamps, and must not expire for that.
    settings.put("log.retention.ms", "-1");
    return settings;
  }
}
