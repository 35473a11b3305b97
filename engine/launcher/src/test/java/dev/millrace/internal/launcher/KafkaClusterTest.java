package dev.millrace.internal.launcher;

import static dev.millrace.internal.broker.LocalCluster.BROKERS;
import static dev.millrace.internal.launcher.KafkaFlow.PATIENCE;
import static dev.millrace.internal.launcher.KafkaFlow.ids;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.internal.broker.LocalCluster;
import dev.millrace.internal.broker.junit.OpenedClients;
import dev.millrace.internal.broker.junit.TestedClient;
import dev.millrace.streaming.StreamingQuery;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both clients side by side, on three brokers that are killed with SIGKILL. */
@Tag("kafka")
class KafkaClusterTest {
  private static final int PARTITIONS = 6;
  @AutoClose private static final LocalCluster CLUSTER = LocalCluster.launch();

  private final List<KafkaFlow> flows = new ArrayList<>();
  @AutoClose private final OpenedClients opened = new OpenedClients();
  @TempDir Path folder;

  @BeforeEach
  void reviveAll() {
    BROKERS.forEach(CLUSTER::revive);
  }

  @AfterEach
  void closeFlows() {
    flows.forEach(KafkaFlow::close);
  }

  /**
   * A flow that restarted would repeat rows, so this also shows that the clients cope by
   * themselves.
   */
  @Test
  void killedLeadersLoseDoubleAndReorderNothing() throws Exception {
    String input = CLUSTER.newTopic("load", PARTITIONS);
    for (TestedClient client : TestedClient.values()) {
      flow(input, CLUSTER, CLUSTER.newTopic("copy", PARTITIONS), client).start();
    }
    List<String> topics =
        Stream.concat(Stream.of(input), flows.stream().map(flow -> flow.output)).toList();

    Map<Integer, List<String>> sent;
    try (SteadyFeed feed = new SteadyFeed(CLUSTER, input)) {
      for (int victim : BROKERS) {
        reviveAll();
        awaitAllReplicas(topics);
        awaitLeadInEach(topics, victim);
        awaitOutputInEveryPartition();
        CLUSTER.kill(victim);
        await()
            .atMost(PATIENCE)
            .until(() -> topics.stream().noneMatch(topic -> leaders(topic).contains(victim)));
      }
      awaitOutputInEveryPartition();
      sent = feed.finish();
    }

    int count = sent.values().stream().mapToInt(List::size).sum();
    for (KafkaFlow flow : flows) {
      CLUSTER.read(flow.output, count);
      flow.close();
      Map<Integer, List<String>> written =
          CLUSTER.readAll(flow.output).stream()
              .collect(
                  groupingBy(ConsumerRecord::partition, mapping(ConsumerRecord::value, toList())));
      for (int partition = 0; partition < PARTITIONS; partition++) {
        int mismatch =
            Arrays.mismatch(written.get(partition).toArray(), sent.get(partition).toArray());
        assertThat(mismatch)
            .as("the first wrong offset of %s in partition %d", flow, partition)
            .isEqualTo(-1);
      }
      flow.assertRanOnItsClient(opened);
    }
  }

  /**
   * The flows read offsets 0 to 19, of which a new leader has only 0 to 9. They are held until its
   * log has grown past 20 again, so only the leader's epoch can give the loss away.
   */
  @Test
  void aLogThatAnUncleanElectionCutShortIsALoss() throws Exception {
    int leader = BROKERS.get(0);
    int follower = BROKERS.get(1);
    String input = "truncated";
    NewTopic topic =
        new NewTopic(input, Map.of(0, List.of(leader, follower)))
            .configs(Map.of("min.insync.replicas", "1", "unclean.leader.election.enable", "true"));
    CLUSTER.admin().createTopics(List.of(topic)).all().get();
    awaitAllReplicas(List.of(input));

    LocalBroker steady = LocalBroker.shared();
    CompletableFuture<Void> regrown = new CompletableFuture<>();
    Map<KafkaFlow, StreamingQuery> strict = new HashMap<>();
    List<KafkaFlow> lenient = new ArrayList<>();
    try {
      for (TestedClient client : TestedClient.values()) {
        for (boolean failOnDataLoss : List.of(true, false)) {
          KafkaFlow flow = flow(input, steady, steady.newTopic("copy", 1), client);
          flow.source.put("failOnDataLoss", String.valueOf(failOnDataLoss));
          flow.sql = "SELECT seen(CAST(value AS STRING)) AS value FROM events";
          flow.onSeen =
              value -> {
                if (value.equals("19")) {
                  regrown.join();
                }
              };
          StreamingQuery query = flow.start();
          if (failOnDataLoss) {
            strict.put(flow, query);
          } else {
            lenient.add(flow);
          }
        }
      }
      KafkaFlow any = flows.get(0);
      CLUSTER.send(any.records(ids(0, 9)));
      CLUSTER.kill(follower);
      CLUSTER.send(any.records(ids(10, 19)));
      await().atMost(PATIENCE).until(() -> flows.stream().allMatch(flow -> flow.seen.get() == 20));
      CLUSTER.kill(leader);
      CLUSTER.revive(follower);
      await().atMost(PATIENCE).until(() -> leaders(input).contains(follower));
      CLUSTER.send(any.records(ids(110, 139)));
    } finally {
      regrown.complete(null);
    }

    strict.forEach(
        (flow, query) -> {
          assertThatThrownBy(() -> query.awaitTermination(PATIENCE.toMillis()), "%s", flow)
              .hasMessageContainingAll(
                  "KAFKA_DATA_LOSS", "topic truncated, partition 0", "cut short at offset 10");
          assertThat(flow.written()).isSubsetOf(ids(0, 19));
        });
    for (KafkaFlow flow : lenient) {
      await(flow.toString())
          .atMost(PATIENCE)
          .until(
              () -> flow.written().contains("139") && !flow.metric("lostOffsetRanges").isEmpty());
      assertThat(flow.written())
          .as("%s", flow)
          .isEqualTo(Stream.concat(ids(0, 19).stream(), ids(110, 139).stream()).toList());
    }
    flows.forEach(flow -> flow.assertRanOnItsClient(opened));
  }

  private KafkaFlow flow(String input, LocalBroker to, String output, TestedClient client) {
    KafkaFlow flow = new KafkaFlow(folder, CLUSTER, input, to, output).on(client);
    flow.source.put("maxPartitions", "2");
    flows.add(flow);
    return flow;
  }

  private void awaitOutputInEveryPartition() {
    Map<TopicPartition, Long> before = outputEnds();
    await()
        .atMost(PATIENCE)
        .until(
            () ->
                outputEnds().entrySet().stream()
                    .allMatch(end -> end.getValue() > before.get(end.getKey())));
  }

  private Map<TopicPartition, Long> outputEnds() {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    for (KafkaFlow flow : flows) {
      IntStream.range(0, PARTITIONS)
          .forEach(
              partition ->
                  wanted.put(new TopicPartition(flow.output, partition), OffsetSpec.latest()));
    }
    return CLUSTER
        .admin()
        .listOffsets(wanted)
        .all()
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .entrySet()
        .stream()
        .collect(toMap(Map.Entry::getKey, end -> end.getValue().offset()));
  }

  private static void awaitAllReplicas(List<String> topics) {
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(
            () ->
                topics.stream()
                    .flatMap(KafkaClusterTest::partitions)
                    .allMatch(partition -> partition.isr().size() == partition.replicas().size()));
  }

  /** On a busy machine, a broker may have missed its heartbeats and lost its partitions. */
  private static void awaitLeadInEach(List<String> topics, int broker) {
    await()
        .atMost(PATIENCE)
        .until(
            () -> {
              boolean leads = topics.stream().allMatch(topic -> leaders(topic).contains(broker));
              if (!leads) {
                CLUSTER.admin().electLeaders(ElectionType.PREFERRED, null).partitions().get();
              }
              return leads;
            });
  }

  private static Set<Integer> leaders(String topic) {
    return partitions(topic)
        .map(TopicPartitionInfo::leader)
        .filter(Objects::nonNull)
        .map(Node::id)
        .collect(toSet());
  }

  private static Stream<TopicPartitionInfo> partitions(String topic) {
    return CLUSTER
        .admin()
        .describeTopics(List.of(topic))
        .allTopicNames()
        .toCompletionStage()
        .toCompletableFuture()
        .join()
        .get(topic)
        .partitions()
        .stream();
  }
}
