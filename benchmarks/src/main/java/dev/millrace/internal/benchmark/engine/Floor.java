package dev.millrace.internal.benchmark.engine;

import dev.millrace.internal.benchmark.workload.Workload;
import java.time.Duration;
import java.util.function.BiConsumer;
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
  public ProcessBuilder launcher(Job job) {
    return Jvm.launcher(
        Floor.class, job.workload().name(), job.brokers(), job.inputTopic(), job.outputTopic());
  }

  public static void main(String[] arguments) {
    Workload.Handwritten job = Workload.named(arguments[0]).orElseThrow().newHandwritten();
    KafkaConsumer<byte[], byte[]> consumer = Clients.consumer(arguments[1], arguments[2]);
    KafkaProducer<byte[], byte[]> producer = Clients.producer(arguments[1]);
    BiConsumer<byte[], byte[]> output =
        (key, value) -> Clients.send(producer, arguments[3], key, value);
    while (true) {
      consumer.poll(Duration.ofSeconds(1)).forEach(record -> job.process(record.value(), output));
    }
  }
}
