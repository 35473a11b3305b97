package dev.millrace.internal.runtime;

import com.sun.management.OperatingSystemMXBean;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.changelog.DiskRoom;
import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.physical.StateLimits;
import dev.millrace.internal.state.CacheBudget;
import dev.millrace.internal.state.StateMemory;
import java.lang.management.ManagementFactory;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Warns as state nears its limit of memory or disk, and says when the flow must stop. */
final class RoomWatch {
  /** State grows by a few tens of megabytes at most in this time. */
  static final long CHECK_NANOS = 100_000_000;

  private static final long MEBIBYTE = 1 << 20;
  private static final long RESERVE_BYTES = 256 * MEBIBYTE;
  private static final double WARN_AT = 0.8;

  /** A warning is given again only after the use has been this far down. */
  private static final double CALM_AT = 0.7;

  private static final int DISK_WARNING_FACTOR = 4;

  private final FlowPlan plan;
  private final StateLimits limits;
  private final boolean hasState;
  private final Supplier<Optional<DiskRoom>> disk;
  private final Consumer<String> warn;
  private boolean warnedOfMemory;
  private boolean warnedOfDisk;
  private long lastCheckNanos;
  private boolean checked;

  RoomWatch(FlowPlan plan, Supplier<Optional<DiskRoom>> disk, Consumer<String> warn) {
    this.plan = plan;
    this.limits = plan.settings().stateLimits();
    this.hasState = !plan.states().isEmpty();
    this.disk = disk;
    this.warn = warn;
  }

  /** What the heap and the rest of the process leave of the machine's or the container's memory. */
  static long defaultMemoryLimit(long machineBytes, long heapBytes) {
    long reserve = Math.max(machineBytes / 10, Math.min(RESERVE_BYTES, machineBytes / 3));
    return Math.max(0, machineBytes - heapBytes - reserve);
  }

  /** The error to end with after a last checkpoint, if a limit is reached. */
  Optional<MillraceException> check(long nowNanos) {
    if (!hasState || (checked && nowNanos - lastCheckNanos < CHECK_NANOS)) {
      return Optional.empty();
    }
    checked = true;
    lastCheckNanos = nowNanos;
    return checkMemory().or(() -> disk.get().flatMap(this::checkDisk));
  }

  private Optional<MillraceException> checkMemory() {
    // The default limit leaves out the whole heap, and with it the caches.
    long cached = limits.maxMemoryBytes().isPresent() ? CacheBudget.SHARED.takenBytes() : 0;
    long used = StateMemory.bytes() + cached;
    long limit =
        limits
            .maxMemoryBytes()
            .orElseGet(
                () -> defaultMemoryLimit(Machine.MEMORY_BYTES, Runtime.getRuntime().totalMemory()));
    if (used > limit * WARN_AT && !warnedOfMemory) {
      warn.accept(
          "State takes %s of memory, and the flow `%s` will stop at %s (`%s`). Give it more, or bound the state with a watermark or `millrace.state.ttl`."
              .formatted(size(used), plan.name(), size(limit), StateLimits.MAX_MEMORY));
    }
    warnedOfMemory = used > limit * (warnedOfMemory ? CALM_AT : WARN_AT);
    if (used <= limit) {
      return Optional.empty();
    }
    return stop(
        "STATE_MEMORY_LIMIT",
        "State takes %s of memory, past the limit of %s".formatted(size(used), size(limit)),
        limits.maxMemoryBytes().isPresent()
            ? "Raise `%s`".formatted(StateLimits.MAX_MEMORY)
            : "Give the machine or container more memory, or the JVM a smaller heap, or set `%s`"
                .formatted(StateLimits.MAX_MEMORY));
  }

  private Optional<MillraceException> checkDisk(DiskRoom room) {
    long limit = limits.minFreeDiskBytes().orElse(Math.min(RESERVE_BYTES, room.totalBytes() / 20));
    long left = Math.max(0, room.freeBytes() - room.pendingBytes());
    double warnBelow = (double) limit * DISK_WARNING_FACTOR + room.pendingBytes();
    if (left < warnBelow && !warnedOfDisk) {
      warn.accept(
          "The disk of %s will have %s free after the next checkpoint, and the flow `%s` will stop below %s (`%s`). Make room on it."
              .formatted(
                  room.directory(),
                  size(left),
                  plan.name(),
                  size(limit),
                  StateLimits.MIN_FREE_DISK));
    }
    warnedOfDisk = left < (warnedOfDisk ? 2 * warnBelow : warnBelow);
    if (left >= limit) {
      return Optional.empty();
    }
    return stop(
        "STATE_DISK_LIMIT",
        "The disk of %s has %s to spare, below the limit of %s"
            .formatted(room.directory(), size(left), size(limit)),
        "Make room on it, or lower `%s`".formatted(StateLimits.MIN_FREE_DISK));
  }

  private Optional<MillraceException> stop(String errorClass, String cause, String fix) {
    String outcome =
        plan.settings().checkpointLocation() == null
            ? "The flow has stopped; it has no checkpoint location, so its state is gone"
            : "The flow has stopped at a checkpoint, and nothing is lost";
    return Optional.of(
        new MillraceException(
            errorClass, "%s. %s. %s, and start it again.".formatted(cause, outcome, fix)));
  }

  private static String size(long bytes) {
    return String.format(Locale.ROOT, "%,.1f MiB", (double) bytes / MEBIBYTE);
  }

  /** Loaded only by a flow that has state. In a container, the JVM gives the container's limit. */
  private static final class Machine {
    static final long MEMORY_BYTES =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }
}
