package dev.millrace.internal.benchmark.workload;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks one trial's outputs against its inputs. Each right output has a position, which grows with
 * the input; where every output answers one payment, it is that payment's index.
 */
public abstract class Ledger {
  /** The position of an output that is wrong or repeated. */
  public static final int WRONG = -1;

  /** An engine that is cut off may still hold outputs this far behind its latest. */
  private static final double IN_FLIGHT_SHARE = 0.1;

  private final BitSet due;
  private final int dueCount;
  private final int payments;
  private final BitSet seen = new BitSet();
  private final int[] latestByPartition = new int[Payments.PARTITIONS];
  private final Output output = new Output();
  private int missing;
  private int wrong;

  /** Takes the positions that must come, and the number of payments that they stand for. */
  Ledger(BitSet due, int payments) {
    this.due = due;
    this.dueCount = due.cardinality();
    this.missing = dueCount;
    this.payments = payments;
  }

  /** The seconds of event time that every engine's watermark passes. Later outputs may come. */
  static int closedSeconds(Payments payments) {
    return Math.max(0, payments.size() / Payments.PER_SECOND - Workload.DELAY_SECONDS - 2);
  }

  abstract int positionOf(Output candidate);

  /** Gives the output's position, or {@link #WRONG}. */
  public final int accept(@Nullable ByteBuffer key, @Nullable ByteBuffer value) {
    int position =
        key != null && value != null && output.read(key, value) ? positionOf(output) : WRONG;
    if (position == WRONG || seen.get(position)) {
      wrong++;
      return WRONG;
    }
    seen.set(position);
    missing -= due.get(position) ? 1 : 0;
    int partition = position % Payments.PARTITIONS;
    latestByPartition[partition] = Math.max(latestByPartition[partition], position);
    return position;
  }

  /** How many outputs the whole input must give. */
  public final int due() {
    return dueCount;
  }

  public final double paymentsPerOutput() {
    return (double) payments / dueCount;
  }

  /** Outputs that are due and have not come. */
  public final int missing() {
    return missing;
  }

  public final IntStream missingPositions() {
    BitSet absent = (BitSet) due.clone();
    absent.andNot(seen);
    return absent.stream();
  }

  /** Outputs that an engine which was cut off has passed over. */
  public final int skipped() {
    return (int)
        missingPositions()
            .filter(
                position ->
                    position
                        < (1 - IN_FLIGHT_SHARE) * latestByPartition[position % Payments.PARTITIONS])
            .count();
  }

  /** Nothing fails during a trial, so a repeated output counts too. */
  public final int wrong() {
    return wrong;
  }
}
