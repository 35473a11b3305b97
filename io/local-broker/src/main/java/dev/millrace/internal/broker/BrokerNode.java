package dev.millrace.internal.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** One Kafka server: its settings, its folder and its life, in this JVM or as a process. */
final class BrokerNode {
  private final Path folder;
  private final Properties settings;
  private final boolean ownProcess;
  private @Nullable KafkaRaftServer server;
  private @Nullable Process process;

  private BrokerNode(Path folder, Properties settings, boolean ownProcess) {
    this.folder = folder;
    this.settings = settings;
    this.ownProcess = ownProcess;
  }

  /** Prepares an empty data folder. Another release of Kafka always gets its own process. */
  static BrokerNode format(Uuid cluster, Properties settings, boolean ownProcess) {
    boolean otherRelease = BrokerProcess.otherRelease().isPresent();
    try {
      Path folder = Files.createTempDirectory("millrace-broker-");
      String data = folder.resolve("data").toString();
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setClusterId(cluster.toString())
          .setNodeId(Integer.parseInt(settings.getProperty("node.id")))
          .setControllerListenerName(NodeSettings.CONTROLLER)
          .setReleaseVersion(
              otherRelease ? MetadataVersion.IBP_3_9_IV0 : MetadataVersion.LATEST_PRODUCTION)
          .setMetadataLogDirectory(data)
          .addDirectory(data)
          .run();
      settings.put("log.dirs", data);
      return new BrokerNode(folder, settings, ownProcess || otherRelease);
    } catch (Exception failed) {
      throw new IllegalStateException("The local broker could not be set up: " + failed, failed);
    }
  }

  /** Does nothing if it runs. A process takes requests only after {@link #awaitReady}. */
  void start() {
    if (ownProcess && process == null) {
      process = BrokerProcess.launch(folder, settings);
    } else if (!ownProcess && server == null) {
      server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
      server.startup();
    }
  }

  void awaitReady() {
    if (process != null) {
      BrokerProcess.awaitReady(process, folder);
    }
  }

  /** Sends SIGKILL to a process; returns when it is gone. */
  void kill() {
    requireNonNull(process, "Only a running process can be killed.")
        .destroyForcibly()
        .onExit()
        .join();
    process = null;
  }

  void stop() {
    if (process != null) {
      kill();
    }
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
}
