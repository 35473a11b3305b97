package dev.millrace.internal.broker;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** A Kafka server in a JVM of its own, which ends with the JVM that launched it. */
final class BrokerProcess {
  private static final String SETTINGS = "server.properties";
  private static final String LOG = "server.log";
  private static final String READY = "ready";
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** A life is too short for the optimising compiler to pay off. */
  private static final List<String> OPTIONS =
      List.of(
          "-Xmx512m",
          "-Xmn96m",
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote",
          "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");

  private BrokerProcess() {}

  /** Uses only what Kafka 3.9 has too. */
  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    Thread orphanWatch = new Thread(BrokerProcess::haltWithParent, "parent-watch");
    orphanWatch.setDaemon(true);
    orphanWatch.start();
    Properties settings = Utils.loadProps(folder.resolve(SETTINGS).toString());
    try {
      new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM).startup();
    } catch (RuntimeException failed) {
      System.err.println(Utils.stackTrace(failed));
      Runtime.getRuntime().halt(1);
    }
    Files.createFile(folder.resolve(READY));
  }

  /** The jars of the Kafka release that is to run in place of the one on the class path. */
  static Optional<String> otherRelease() {
    return Optional.ofNullable(System.getenv("MILLRACE_BROKER_CLASSPATH"));
  }

  static Process launch(Path folder, Properties settings) {
    try {
      try (OutputStream file = Files.newOutputStream(folder.resolve(SETTINGS))) {
        settings.store(file, null);
      }
      Files.deleteIfExists(folder.resolve(READY));
      Path self =
          Path.of(BrokerProcess.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(OPTIONS);
      command.addAll(
          List.of(
              "-cp",
              otherRelease()
                  .map(jars -> jars + File.pathSeparator + self)
                  .orElse(System.getProperty("java.class.path"))));
      command.addAll(List.of(BrokerProcess.class.getName(), folder.toString()));
      return new ProcessBuilder(command)
          .redirectErrorStream(true)
          .redirectOutput(folder.resolve(LOG).toFile())
          .start();
    } catch (IOException | URISyntaxException failed) {
      throw new IllegalStateException("The local broker could not be launched: " + failed, failed);
    }
  }

  static void awaitReady(Process process, Path folder) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!Files.exists(folder.resolve(READY))) {
      if (!process.isAlive() || System.nanoTime() - deadline > 0) {
        try {
          throw new IllegalStateException(
              "The local broker did not start:\n" + Files.readString(folder.resolve(LOG)));
        } catch (IOException unreadable) {
          throw new UncheckedIOException(unreadable);
        }
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  /** The input is a pipe from the parent, so it ends however the parent does. */
  private static void haltWithParent() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException broken) {
      System.err.println(broken);
    }
    Runtime.getRuntime().halt(0);
  }
}
