package dev.millrace.internal.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.CacheBudget;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.StateTable;
import dev.millrace.internal.state.TimerQueue;
import dev.millrace.internal.storage.LocalStorage;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateAllocationTest {
  private static final int KEYS = 100_000;
  private static final int UPDATES = 300_000;

  private final BytesBuilder key = new BytesBuilder();
  private final BytesBuilder value = new BytesBuilder();

  @Test
  void updatesAllocateNothingWithMoreKeysThanTheCacheHolds(@TempDir Path directory) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (CheckpointStore store =
        new DurableStore(
            new LocalStorage(directory),
            Executors.newFixedThreadPool(1),
            tasks -> new Buffers(1 << 16, new CacheBudget(0), 1 << 17))) {
      store.recover(Map.of("s", "v1"));
      try (TaskState state = store.openState("s", 0, 1)) {
        StateTable table = state.table("t");
        TimerQueue timers = state.timers("t");
        update(table, timers);
        long least = Long.MAX_VALUE;
        // The merger's buffers grow with the largest merge so far, which may be in any round.
        for (int round = 0; round < 7 && least >= UPDATES; round++) {
          long before = threads.getCurrentThreadAllocatedBytes();
          update(table, timers);
          least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isLessThan(UPDATES);
      }
    }
  }

  private void update(StateTable table, TimerQueue timers) {
    for (int i = 0; i < UPDATES; i++) {
      Bytes view = key.clear().putLong(i % KEYS).view();
      int group = KeyGroups.of(view);
      Bytes old = table.get(group, view);
      table.put(
          group,
          view,
          value
              .clear()
              .putLong(old == null ? 1 : LittleEndian.getLong(old.array(), old.offset()) + 1)
              .view());
      if (i % 10 == 0) {
        timers.register(group, i, view);
      }
      if (timers.size() > 5000) {
        timers.poll();
      }
    }
  }
}
