package dev.millrace.internal.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** The settings of the servers of a small cluster on loopback, whose one controller is node 1. */
final class NodeSettings {
  static final String CONTROLLER = "CONTROLLER";
  private static final String HOST = "127.0.0.1";
  private static final int CONTROLLER_ID = 1;

  private NodeSettings() {}

  /** Distinct addresses that nothing listens on. */
  static List<String> freeAddresses(int count) {
    if (count == 0) {
      return new ArrayList<>();
    }
    try (ServerSocket held = new ServerSocket(0, 1, InetAddress.getAllByName(HOST)[0])) {
      List<String> addresses = freeAddresses(count - 1);
      addresses.add(HOST + ":" + held.getLocalPort());
      return addresses;
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  /** A node that is both broker and controller. */
  static Properties lone(String address, String controller) {
    return of(
        CONTROLLER_ID,
        "broker,controller",
        "PLAINTEXT://%s,%s://%s".formatted(address, CONTROLLER, controller),
        controller,
        1);
  }

  static Properties controller(String controller, int replicas) {
    return of(CONTROLLER_ID, "controller", CONTROLLER + "://" + controller, controller, replicas);
  }

  static Properties broker(int id, String address, String controller, int replicas) {
    return of(id, "broker", "PLAINTEXT://" + address, controller, replicas);
  }

  private static Properties of(
      int id, String roles, String listeners, String controller, int replicas) {
    Properties settings = new Properties();
    settings.put("node.id", String.valueOf(id));
    settings.put("process.roles", roles);
    settings.put("listeners", listeners);
    settings.put("controller.listener.names", CONTROLLER);
    settings.put("controller.quorum.voters", CONTROLLER_ID + "@" + controller);
    settings.put("auto.create.topics.enable", "false");

    // Every broker holds every partition, and a write needs most of them.
    String majority = String.valueOf(replicas / 2 + 1);
    settings.put("default.replication.factor", String.valueOf(replicas));
    settings.put("min.insync.replicas", majority);
    for (String log : List.of("offsets.topic", "transaction.state.log")) {
      settings.put(log + ".replication.factor", String.valueOf(replicas));
      settings.put(log + ".num.partitions", "1");
    }
    settings.put("transaction.state.log.min.isr", majority);
    settings.put("controlled.shutdown.enable", "false");

    // Quick to start and to come back, yet not fenced when the machine is busy.
    settings.put("group.initial.rebalance.delay.ms", "0");
    settings.put("broker.heartbeat.interval.ms", "200");
    settings.put("broker.session.timeout.ms", "4000");
    settings.put("replica.fetch.backoff.ms", "100");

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
