package dev.millrace.internal.benchmark.workload;

import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;

/** One job that every engine does: payments in, JSON out. */
public interface Workload {
  List<Workload> ALL = List.of(new GroupedSum());

  static Optional<Workload> named(String name) {
    return ALL.stream().filter(workload -> workload.name().equals(name)).findFirst();
  }

  String name();

  /** The job as a query of {@code events}, whose column {@code value} holds a payment. */
  String sql();

  /** The job as plain Java, with new state. */
  Handwritten newHandwritten();

  /** Takes in {@code sentNanos} the time that each payment carries, by its index. */
  Ledger newLedger(Payments payments, IntToLongFunction sentNanos);

  /** Hands the key and the value of each of a payment's outputs to {@code output}. */
  interface Handwritten {
    void process(byte[] payment, BiConsumer<byte[], byte[]> output);
  }
}
