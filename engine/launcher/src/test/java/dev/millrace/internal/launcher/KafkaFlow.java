package dev.millrace.internal.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.Pipeline;
import dev.millrace.internal.broker.LocalBroker;
import dev.millrace.streaming.StreamingQuery;
import dev.millrace.streaming.StreamingQueryListener;
import dev.millrace.streaming.StreamingQueryProgress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * A flow from a topic to a topic, which can be started again from its checkpoints. The query reads
 * {@code events}.
 */
final class KafkaFlow implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofSeconds(90);

  final String input;
  final String output;
  final Map<String, String> source = new HashMap<>();
  final Map<String, String> sink = new HashMap<>();
  final Map<String, String> conf =
      new HashMap<>(
          Map.of(
              "millrace.progressInterval",
              "200 milliseconds",
              "spark.sql.shuffle.partitions",
              "2"));

  /** Counts the calls of the SQL function {@code seen}, which returns its STRING. */
  final AtomicInteger seen = new AtomicInteger();

  final List<StreamingQueryProgress> reports = new CopyOnWriteArrayList<>();
  String sql = "SELECT key, value FROM events";
  private final LocalBroker to;
  private final Path storage;
  private Pipeline pipeline;

  KafkaFlow(
      Path folder,
      LocalBroker from,
      Map<String, String> inputSettings,
      LocalBroker to,
      Map<String, String> outputSettings) {
    this.to = to;
    this.input = "in-" + UUID.randomUUID();
    this.output = "out-" + UUID.randomUUID();
    this.storage = folder.resolve(input);
    from.createTopic(input, 1, inputSettings);
    to.createTopic(output, 1, outputSettings);
    source.putAll(
        Map.of(
            "kafka.bootstrap.servers",
            from.bootstrapServers(),
            "subscribe",
            input,
            "startingOffsets",
            "earliest"));
    sink.putAll(Map.of("kafka.bootstrap.servers", to.bootstrapServers(), "topic", output));
  }

  static List<String> ids(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(String::valueOf).toList();
  }

  /** Records for the input, with no key. */
  List<ProducerRecord<String, String>> records(List<String> values) {
    return values.stream().map(value -> new ProducerRecord<String, String>(input, value)).toList();
  }

  StreamingQuery start() {
    return begin(true);
  }

  void runToTheEnd() throws InterruptedException {
    assertThat(begin(false).awaitTermination(PATIENCE.toMillis())).isTrue();
  }

  List<String> written() {
    return written(0);
  }

  List<String> written(int atLeast) {
    return to.read(output, atLeast).stream().map(ConsumerRecord::value).toList();
  }

  /** The values of a source metric, from the reports that have it. */
  List<String> metric(String name) {
    return reports.stream()
        .flatMap(report -> Stream.ofNullable(report.sources().get(0).metrics().get(name)))
        .toList();
  }

  @Override
  public void close() {
    if (pipeline != null) {
      pipeline.close();
    }
  }

  private StreamingQuery begin(boolean continuous) {
    close();
    pipeline = Pipeline.builder("kafka").storage(storage).continuous(continuous).build();
    pipeline
        .udf()
        .register(
            "seen",
            (String text) -> {
              seen.incrementAndGet();
              return text;
            },
            "STRING");
    pipeline.addListener(
        new StreamingQueryListener() {
          @Override
          public void onQueryProgress(QueryProgressEvent event) {
            reports.add(event.progress());
          }
        });
    pipeline.createSink("out", "kafka", sink);
    pipeline.createSink("dead", "memory", Map.of("name", output));
    pipeline.readStream().format("kafka").options(source).load().createOrReplaceTempView("events");
    pipeline.updateFlow("copy", "out", conf, pipeline.sql(sql));
    return pipeline.start().flows().get(0);
  }
}
