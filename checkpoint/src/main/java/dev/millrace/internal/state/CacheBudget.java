package dev.millrace.internal.state;

import java.util.concurrent.atomic.AtomicLong;

/** The heap that caches share, once each has outgrown the size that it is sure of. */
public final class CacheBudget {
  /** Left to the rest of the engine before the caches get any. */
  private static final long RESERVED_BYTES = 256 << 20;

  /** For all flows in this JVM. */
  public static final CacheBudget SHARED =
      new CacheBudget(Math.max(0, Runtime.getRuntime().maxMemory() - RESERVED_BYTES) / 3);

  private final long limitBytes;
  private final AtomicLong takenBytes = new AtomicLong();

  public CacheBudget(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public long takenBytes() {
    return takenBytes.get();
  }

  long freeBytes() {
    return Math.max(0, limitBytes - takenBytes.get());
  }

  /** Never refuses: a cache asks for {@link #freeBytes} before it takes what it can do without. */
  void take(long bytes) {
    if (takenBytes.addAndGet(bytes) > limitBytes / 4 * 3) {
      ChronicleWarmUp.expectMaps();
    }
  }

  void giveBack(long bytes) {
    takenBytes.addAndGet(-bytes);
  }
}
