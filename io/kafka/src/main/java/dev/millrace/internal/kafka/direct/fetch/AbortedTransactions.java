package dev.millrace.internal.kafka.direct.fetch;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.apache.kafka.common.message.FetchResponseData.AbortedTransaction;

/** Knows which producers are inside an aborted transaction, as a partition is read in order. */
final class AbortedTransactions {
  private final Queue<AbortedTransaction> ahead =
      new PriorityQueue<>(Comparator.comparingLong(AbortedTransaction::firstOffset));
  private final Set<Long> producers = new HashSet<>();

  void reset(List<AbortedTransaction> transactions) {
    ahead.clear();
    producers.clear();
    ahead.addAll(transactions);
  }

  boolean covers(long producerId, long lastOffset) {
    while (!ahead.isEmpty() && ahead.element().firstOffset() <= lastOffset) {
      producers.add(ahead.remove().producerId());
    }
    return !producers.isEmpty() && producers.contains(producerId);
  }

  /** Call it at the producer's abort marker. */
  void end(long producerId) {
    producers.remove(producerId);
  }
}
