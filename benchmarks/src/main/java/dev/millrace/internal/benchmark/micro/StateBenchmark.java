package dev.millrace.internal.benchmark.micro;

import dev.millrace.internal.benchmark.scratch.ScratchFolder;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.checkpoint.CheckpointStore;
import dev.millrace.internal.checkpoint.TaskState;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.StateTable;
import java.io.IOException;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Reads, changes and writes a random key's value, with the change log on. */
public class StateBenchmark extends Defaults {
  /** The first fits in the processor's cache, and the second does not. */
  @Param({"1000", "1000000"})
  public int keys;

  private final BytesBuilder key = new BytesBuilder();
  private final BytesBuilder value = new BytesBuilder();
  private final SplittableRandom random = new SplittableRandom(1);
  private ScratchFolder folder;
  private CheckpointStore store;
  private TaskState state;
  private StateTable table;

  @Setup
  public void fill() throws IOException {
    folder = ScratchFolder.create();
    store = CheckpointStore.open(folder.path());
    store.recover(Map.of("counts", "a count"));
    state = store.openState("counts", 0, 1);
    table = state.table("counts");
    IntStream.range(0, keys).forEach(this::increment);
  }

  @TearDown
  public void close() {
    state.close();
    store.close();
    folder.close();
  }

  @Benchmark
  public long update() {
    return increment(random.nextInt(keys));
  }

  private long increment(int number) {
    Bytes name = key.clear().putLong(number).view();
    int group = KeyGroups.of(name);
    Bytes stored = table.get(group, name);
    long count = stored == null ? 1 : LittleEndian.getLong(stored.array(), stored.offset()) + 1;
    table.put(group, name, value.clear().putLong(count).view());
    return count;
  }
}
