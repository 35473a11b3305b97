package dev.millrace.internal.window;

import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * An aggregate over windows, as planned. Its input rows are the key, the time and a field for each
 * part. Its output rows have the window's start in place of the time.
 *
 * @param appends whether a window is written once, when it closes, and not at each change
 * @param followsWatermark false if the watermark says nothing of the time, so only the end of the
 *     input closes windows
 * @param ttl how long a window that nothing closes outlives its last row
 */
public record WindowSpec(
    WindowGrid grid,
    List<Part> parts,
    boolean appends,
    boolean followsWatermark,
    Optional<Duration> ttl) {
  static final int KEY = 0;
  static final int TIME = 1;
  static final int CLOSINGS_PER_CALL = 256;

  public boolean usesPanes() {
    return appends && grid.overlaps();
  }

  public Operator create(OperatorContext context, Output output) {
    return usesPanes()
        ? new PaneAggregate(this, context, output)
        : new WindowAggregate(this, context, output);
  }

  /**
   * Whether windows close at this watermark. Those that update have nothing left to write at the
   * end of the input, and stay open for a later run to add to.
   */
  boolean closesAt(long watermarkMicros) {
    return watermarkMicros == Operator.END_OF_TIME ? appends : followsWatermark;
  }
}
