package dev.millrace.internal.benchmark.result;

import java.util.Optional;
import java.util.stream.DoubleStream;

/** One figure over the rounds. */
public record Spread(double median, double least, double greatest, int rounds) {
  static Optional<Spread> of(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    int count = sorted.length;
    return count == 0
        ? Optional.empty()
        : Optional.of(
            new Spread(
                (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                sorted[0],
                sorted[count - 1],
                count));
  }
}
