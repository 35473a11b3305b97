package dev.millrace.internal.physical;

import dev.millrace.internal.options.Options;
import java.util.Optional;

/**
 * Where a flow stops rather than let its state exhaust the machine. An absent limit follows the
 * machine.
 *
 * @param maxMemoryBytes for the state of all flows in the JVM together
 * @param minFreeDiskBytes what must be left once the next checkpoint is written
 */
public record StateLimits(Optional<Long> maxMemoryBytes, Optional<Long> minFreeDiskBytes) {
  public static final String MAX_MEMORY = "millrace.state.maxMemory";
  public static final String MIN_FREE_DISK = "millrace.state.minFreeDisk";
  public static final StateLimits DEFAULT = new StateLimits(Optional.empty(), Optional.empty());

  public static StateLimits parse(Options conf) {
    return new StateLimits(conf.bytes(MAX_MEMORY), conf.bytes(MIN_FREE_DISK));
  }
}
