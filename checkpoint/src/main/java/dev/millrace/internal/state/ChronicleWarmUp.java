package dev.millrace.internal.state;

import dev.millrace.internal.state.SmallMap.Field;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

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
      Thread thread =
          new Thread(
              () -> {
                MAPS_EXPECTED.join();
                useOneMap();
              },
              "millrace-state-warm-up");
      thread.setDaemon(true);
      thread.start();
    }
  }

  static void expectMaps() {
    MAPS_EXPECTED.complete(true);
  }

  /** Loads and compiles all that a map needs, on the caller's thread. */
  public static void useOneMap() {
    try (SmallMap map = new SmallMap()) {
      Field field = new Field(Integer.BYTES);
      field.appendInt(0);
      map.put(field, field);
      map.get(field, field);
      map.visit(0, map::remove);
    }
  }
}
