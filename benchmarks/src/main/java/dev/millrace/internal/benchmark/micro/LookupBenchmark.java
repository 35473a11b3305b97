package dev.millrace.internal.benchmark.micro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.internal.join.TableIndex;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Finds a random key, given as UTF-8, in the index of a broadcast join and in a {@link HashMap}.
 */
public class LookupBenchmark extends Defaults {
  /** The first fits in the processor's cache, and the second does not. */
  @Param({"1000", "1000000"})
  public int keys;

  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<String, Long> map = new HashMap<>();
  private final TableIndex.Cursor cursor = new TableIndex.Cursor();
  private final RowWriter struct = new RowWriter();
  private byte[][] names;
  private TableIndex index;

  @Setup
  public void fill() {
    TableIndex.Builder builder = new TableIndex.Builder("merchants", Long.MAX_VALUE);
    RowWriter entry = new RowWriter();
    names = new byte[keys][];
    for (int i = 0; i < keys; i++) {
      names[i] = ("merchant-" + i).getBytes(UTF_8);
      entry.start(2).setRow(0, key(names[i]));
      builder.emit(entry.setRow(1, struct.start(1).setLong(0, i).finish()).finish());
      map.put("merchant-" + i, (long) i);
    }
    index = builder.build();
  }

  @Benchmark
  public long tableIndex() {
    cursor.seek(index, key(names[random.nextInt(keys)]).bytes());
    return requireNonNull(cursor.next(index)).getLong(0);
  }

  @Benchmark
  public long hashMap() {
    return requireNonNull(map.get(new String(names[random.nextInt(keys)], UTF_8)));
  }

  private Row key(byte[] name) {
    return struct.start(1).setBytes(0, name, 0, name.length).finish();
  }
}
