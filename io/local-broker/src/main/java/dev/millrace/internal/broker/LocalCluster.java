package dev.millrace.internal.broker;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.Uuid;

/**
 * Three brokers on loopback, each a process that can be killed, and a controller that stays up. A
 * topic has a replica on each broker, and a write with {@code acks=all} needs two.
 */
public final class LocalCluster extends LocalBroker {
  /** The brokers' ids. */
  public static final List<Integer> BROKERS = List.of(2, 3, 4);

  /** The controller, and then the brokers. */
  private final List<BrokerNode> nodes;

  private LocalCluster(List<BrokerNode> nodes, String bootstrapServers) {
    super(nodes, bootstrapServers);
    this.nodes = nodes;
  }

  /** Returns when all three brokers take requests. */
  public static LocalCluster launch() {
    Uuid cluster = Uuid.randomUuid();
    List<String> addresses = NodeSettings.freeAddresses(BROKERS.size() + 1);
    String controller = addresses.remove(0);
    List<BrokerNode> nodes = new ArrayList<>();
    nodes.add(
        BrokerNode.format(
            cluster, NodeSettings.controller(controller, BROKERS.size()), /* ownProcess= */ false));
    for (int id : BROKERS) {
      Properties settings =
          NodeSettings.broker(id, addresses.get(BROKERS.indexOf(id)), controller, BROKERS.size());
      nodes.add(BrokerNode.format(cluster, settings, /* ownProcess= */ true));
    }
    return started(new LocalCluster(nodes, String.join(",", addresses)));
  }

  /** Sends SIGKILL, and returns when the process is gone. The others notice seconds later. */
  public synchronized void kill(int broker) {
    node(broker).kill();
  }

  /** Starts the broker on the data that it left, unless it runs; returns when it takes requests. */
  public synchronized void revive(int broker) {
    node(broker).start();
    node(broker).awaitReady();
  }

  private BrokerNode node(int broker) {
    return nodes.get(broker - 1);
  }
}
