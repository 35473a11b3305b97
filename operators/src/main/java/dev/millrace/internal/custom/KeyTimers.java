package dev.millrace.internal.custom;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.TimerQueue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Users' timers, in milliseconds: queued by time, and listed under their keys. */
public final class KeyTimers {
  /** Users' variables have a name. */
  private static final Variable LISTED = new Variable(new Bytes(), 0, 0);

  private static final long MAX_MILLIS = Long.MAX_VALUE / 1_000;

  private final Variables variables;
  private final TimerQueue queue;
  private final BytesBuilder time = new BytesBuilder();
  private boolean closed;

  KeyTimers(Variables variables, TimerQueue queue) {
    this.variables = variables;
    this.queue = queue;
  }

  public void register(long millis) {
    if (!closed) {
      variables.put(LISTED, member(millis), Entry.HEAD);
      queue.register(variables.keyGroup(), clamp(millis) * 1_000, variables.key());
    }
  }

  public void delete(long millis) {
    variables.remove(LISTED, member(millis));
    queue.delete(variables.keyGroup(), clamp(millis) * 1_000, variables.key());
  }

  /** The selected key's timers, earliest first. */
  public List<Long> list() {
    List<Long> times = new ArrayList<>();
    for (Members members = variables.members(LISTED); members.advance(); ) {
      times.add(LittleEndian.getLong(members.member().array(), members.member().offset()));
    }
    Collections.sort(times);
    return times;
  }

  long nextMicros() {
    return queue.nextTime();
  }

  /** Removes the earliest timer, selects its key and gives its time. */
  long poll() {
    long millis = queue.nextTime() / 1_000;
    variables.select(queue.poll());
    variables.remove(LISTED, member(millis));
    return millis;
  }

  /** At the end of time every timer is due, so one that sets the next would never finish. */
  void ignoreNewOnes() {
    closed = true;
  }

  private Bytes member(long millis) {
    return time.clear().putLong(clamp(millis)).view();
  }

  private static long clamp(long millis) {
    return Math.max(-MAX_MILLIS, Math.min(MAX_MILLIS, millis));
  }
}
