package dev.millrace.internal.benchmark.workload;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Expects each of a user's outputs to add exactly one payment to the one before. Partitions may be
 * read in any order, so that is the user's next payment in one of them.
 */
final class SumLedger extends Ledger {
  private static final int NONE = -1;

  private final Payments payments;

  /** By payment: the same user's next one in the same partition. */
  private final int[] following;

  /** By user and partition: the first payment that is not yet counted. */
  private final int[] next;

  private final int[] counts;
  private final long[] cents;
  private final int[] latest;

  SumLedger(Payments payments) {
    super(all(payments.size()), payments.size());
    this.payments = payments;
    following = new int[payments.size()];
    next = new int[payments.users() * Payments.PARTITIONS];
    counts = new int[payments.users()];
    cents = new long[payments.users()];
    latest = new int[payments.users()];
    Arrays.fill(next, NONE);
    for (int index = payments.size() - 1; index >= 0; index--) {
      int slot = payments.user(index) * Payments.PARTITIONS + index % Payments.PARTITIONS;
      following[index] = next[slot];
      next[slot] = index;
    }
  }

  @Override
  int positionOf(Output output) {
    long number = output.user - Payments.FIRST_USER;
    if (number < 0 || number >= payments.users() || output.key != output.user) {
      return WRONG;
    }
    int user = (int) number;
    for (int partition = 0; partition < Payments.PARTITIONS; partition++) {
      int slot = user * Payments.PARTITIONS + partition;
      int index = next[slot];
      if (index != NONE
          && output.count == counts[user] + 1L
          && output.cents == cents[user] + payments.cents(index)
          && payments.indexOf(output.sentNanos) == Math.max(latest[user], index)) {
        next[slot] = following[index];
        counts[user]++;
        cents[user] = output.cents;
        latest[user] = Math.max(latest[user], index);
        return index;
      }
    }
    return WRONG;
  }

  private static BitSet all(int count) {
    BitSet positions = new BitSet(count);
    positions.set(0, count);
    return positions;
  }
}
