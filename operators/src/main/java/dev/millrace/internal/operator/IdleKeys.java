package dev.millrace.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.StateTable;
import dev.millrace.internal.state.TimerQueue;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys that have had no row for {@code millrace.state.ttl}, by the wall clock. Without a
 * TTL it stores nothing and finds none.
 */
public final class IdleKeys {
  private static final int EXPIRIES_PER_CALL = 256;

  /** Removes all that an operator stores for a key. */
  public interface Remover {
    void remove(int keyGroup, Bytes key);
  }

  private final OperatorContext context;
  private final Remover remover;
  private final long ttlMicros;
  private final @Nullable Stored stored;
  private final BytesBuilder time = new BytesBuilder();

  /** A key has one timer, which is moved when it fires and not with every row. */
  private record Stored(StateTable lastSeen, TimerQueue timers) {}

  public IdleKeys(Optional<Duration> ttl, OperatorContext context, Remover remover) {
    this.context = context;
    this.remover = remover;
    this.ttlMicros = ttl.map(TimeUnit.MICROSECONDS::convert).orElse(0L);
    this.stored =
        ttl.isEmpty()
            ? null
            : new Stored(context.state().table("last seen"), context.state().timers("idle keys"));
  }

  /** Call before reading a key's state, which it removes first if its time is up. */
  public void touch(int keyGroup, Bytes key) {
    if (stored == null) {
      return;
    }
    long nowMicros = context.nowMicros();
    Bytes seen = stored.lastSeen.get(keyGroup, key);
    if (seen == null) {
      stored.timers.register(keyGroup, nowMicros + ttlMicros, key);
    } else if (deadline(seen) <= nowMicros) {
      remover.remove(keyGroup, key);
    }
    stored.lastSeen.put(keyGroup, key, time.clear().putLong(nowMicros).view());
  }

  /** For {@link Operator#nextTimerMicros}. */
  public long nextTimerMicros() {
    return stored == null ? Operator.NO_TIMER : stored.timers.nextTime();
  }

  /** For {@link Operator#onTimer}. */
  public void onTimer(long nowMicros) {
    for (int i = 0;
        stored != null && i < EXPIRIES_PER_CALL && stored.timers.nextTime() <= nowMicros;
        i++) {
      int keyGroup = stored.timers.nextKeyGroup();
      Bytes key = stored.timers.poll();
      long deadline = deadline(requireNonNull(stored.lastSeen.get(keyGroup, key)));
      if (deadline > nowMicros) {
        stored.timers.register(keyGroup, deadline, key);
      } else {
        stored.lastSeen.remove(keyGroup, key);
        remover.remove(keyGroup, key);
      }
    }
  }

  private long deadline(Bytes seen) {
    return LittleEndian.getLong(seen.array(), seen.offset()) + ttlMicros;
  }
}
