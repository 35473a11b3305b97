package dev.millrace.internal.state;

import dev.millrace.internal.state.SmallMap.Field;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import net.openhft.chronicle.core.shutdown.PriorityHook;

/**
 * A JVM's first Chronicle Map takes over a second. This pays that while the caches still have room,
 * and not at all if the state never comes near filling them.
 */
public final class ChronicleWarmUp {
  private static final AtomicBoolean STARTED = new AtomicBoolean();
  private static final CompletableFuture<Boolean> MAPS_EXPECTED = new CompletableFuture<>();

  private ChronicleWarmUp() {}

  /** Returns at once. Call it from a thread that is not pinned, as the new one inherits that. */
  public static void start() {
    if (STARTED.compareAndSet(false, true)) {
      // Chronicle's classes register a shutdown hook as they load, which fails once the JVM is
      // exiting. With the hook in place, a flow can still be stopped from the user's own hook.
      PriorityHook.add(0, () -> {});
      Thread thread = new Thread(ChronicleWarmUp::useOneMap, "millrace-state-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  static void expectMaps() {
    MAPS_EXPECTED.complete(true);
  }

  private static void useOneMap() {
    MAPS_EXPECTED.join();
    try (SmallMap map = new SmallMap()) {
      Field field = new Field(Integer.BYTES);
      field.appendInt(0);
      map.put(field, field);
      map.get(field, field);
      map.visit(0, map::remove);
    }
  }
}
