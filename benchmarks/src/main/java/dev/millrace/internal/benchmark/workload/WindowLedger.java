package dev.millrace.internal.benchmark.workload;

import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Expects each key's count and sum once for every window that holds a payment. */
final class WindowLedger extends Ledger {
  /** By the window's last second, then by key. */
  private final int[] counts;

  private final long[] cents;
  private final int keys;
  private final int firstId;
  private final ToLongFunction<Output> id;

  private WindowLedger(
      BitSet due,
      int payments,
      int[] counts,
      long[] cents,
      int keys,
      int firstId,
      ToLongFunction<Output> id) {
    super(due, payments);
    this.counts = counts;
    this.cents = cents;
    this.keys = keys;
    this.firstId = firstId;
    this.id = id;
  }

  /**
   * For windows of that many seconds, which slide by one.
   *
   * @param keyOf gives a payment's key, from 0
   * @param firstId the number in the id of key 0
   * @param id finds that number in an output
   */
  static WindowLedger of(
      Payments payments,
      int seconds,
      int keys,
      IntUnaryOperator keyOf,
      int firstId,
      ToLongFunction<Output> id) {
    int[] counts = new int[(payments.size() / Payments.PER_SECOND + seconds + 1) * keys];
    long[] cents = new long[counts.length];
    for (int index = 0; index < payments.size(); index++) {
      if (!payments.isRepeat(index)) {
        int position = index / Payments.PER_SECOND * keys + keyOf.applyAsInt(index);
        counts[position]++;
        cents[position] += payments.cents(index);
      }
    }
    // From seconds to running totals, and from those to windows.
    for (int position = keys; position < counts.length; position++) {
      counts[position] += counts[position - keys];
      cents[position] += cents[position - keys];
    }
    for (int position = counts.length - 1; position >= seconds * keys; position--) {
      counts[position] -= counts[position - seconds * keys];
      cents[position] -= cents[position - seconds * keys];
    }
    BitSet due = new BitSet();
    int closed = closedSeconds(payments);
    IntStream.range(0, closed * keys).filter(position -> counts[position] > 0).forEach(due::set);
    return new WindowLedger(due, closed * Payments.PER_SECOND, counts, cents, keys, firstId, id);
  }

  @Override
  int positionOf(Output output) {
    long key = id.applyAsLong(output) - firstId;
    long millis = output.windowEndMillis - Payments.FIRST_EVENT_MILLIS;
    long lastSecond = millis / 1_000 - 1;
    if (key < 0
        || key >= keys
        || output.key != key + firstId
        || millis % 1_000 != 0
        || lastSecond < 0
        || lastSecond >= counts.length / keys) {
      return WRONG;
    }
    int position = (int) (lastSecond * keys + key);
    return output.count > 0 && output.count == counts[position] && output.cents == cents[position]
        ? position
        : WRONG;
  }
}
