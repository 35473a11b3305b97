package dev.millrace.internal.benchmark.workload;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One job that every engine does: payments in, JSON out. */
public interface Workload {
  int USERS = 10_000;

  /** The watermark's delay. */
  int DELAY_SECONDS = 4;

  /** Those with the same input are neighbours, so that its topic is filled once. */
  static List<Workload> all() {
    return List.of(
        new GroupedSum(),
        new Filter(),
        new SlidingWindow("window", 5),
        new SlidingWindow("window-long", 50),
        new Frame("frame", 5),
        new Frame("frame-long", 50),
        new Enrich(),
        new GroupedSum("sum-500k", 500_000),
        new GroupedSum("sum-5m", 5_000_000));
  }

  static Optional<Workload> named(String name) {
    return all().stream().filter(workload -> workload.name().equals(name)).findFirst();
  }

  String name();

  default Payments payments(int count) {
    return new Payments(count, USERS);
  }

  /** The job as a query of {@code events}, whose column {@code value} holds a payment. */
  String sql();

  /** The {@code spark_conf} that the query needs. */
  default Map<String, String> settings() {
    return Map.of();
  }

  Ledger newLedger(Payments payments);

  /** A workload that the peers and the bare loop do too. */
  interface Shared extends Workload {
    /** The job as plain Java, with new state. It hands each key and value to {@code output}. */
    Handwritten newHandwritten(BiConsumer<String, String> output);
  }

  /** The generated ids need no escaping, so these programs do none. */
  interface Handwritten {
    void process(int partition, byte[] payment);
  }
}
