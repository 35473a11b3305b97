package dev.millrace.internal.benchmark.kill;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** One of the flows that are killed. {@code client} is a value of {@code millrace.kafka.client}. */
record Flow(Delivery delivery, String client) {
  enum Delivery {
    AT_LEAST_ONCE_KAFKA,
    EXACTLY_ONCE_KAFKA,
    EXACTLY_ONCE_FILES
  }

  /** Every kind of delivery on each of the clients. */
  static List<Flow> on(Set<String> clients) {
    return clients.stream()
        .flatMap(client -> Stream.of(Delivery.values()).map(delivery -> new Flow(delivery, client)))
        .toList();
  }

  String name() {
    return delivery.name().toLowerCase(Locale.ROOT) + "_" + client;
  }
}
