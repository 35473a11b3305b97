package dev.millrace.internal.benchmark.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.benchmark.workload.Workload;
import java.time.Duration;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;

/**
 * A bare consumer-to-producer loop on the stock clients: one thread, state on the heap, no group,
 * no commits and no fault tolerance. Its producer is tuned for latency, with {@code acks=all}.
 */
public final class Floor implements Engine {
  @Override
  public String name() {
    return "floor";
  }

  @Override
  public boolean does(Workload workload) {
    return workload instanceof Workload.Shared;
  }

  @Override
  public ProcessBuilder launcher(Job job) {
    return Jvm.launcher(
        Floor.class, job.workload().name(), job.brokers(), job.inputTopic(), job.outputTopic());
  }

  public static void main(String[] arguments) {
    KafkaConsumer<byte[], byte[]> consumer = Clients.consumer(arguments[1], arguments[2]);
    KafkaProducer<byte[], byte[]> producer = Clients.producer(arguments[1]);
    Workload.Handwritten job =
        ((Workload.Shared) Workload.named(arguments[0]).orElseThrow())
            .newHandwritten(
                (key, value) ->
                    Clients.send(
                        producer, arguments[3], key.getBytes(UTF_8), value.getBytes(UTF_8)));
    while (true) {
      consumer
          .poll(Duration.ofSeconds(1))
          .forEach(record -> job.process(record.partition(), record.value()));
    }
  }
}
