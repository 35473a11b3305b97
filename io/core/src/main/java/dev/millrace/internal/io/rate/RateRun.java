package dev.millrace.internal.io.rate;

import dev.millrace.internal.io.Doorbell;
import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.SourceOffsets;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.io.Split;
import dev.millrace.internal.row.RowWriter;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/**
 * Of n partitions, number p gives the values p, p + n, p + 2n. A restart goes on without a burst.
 */
final class RateRun implements SourceRun {
  private final Schedule schedule;
  private final long rows;
  private final long[] firstValues;
  private final long zeroMicros;

  RateRun(Schedule schedule, long rows, int partitions, Map<String, String> restored) {
    this.schedule = schedule;
    this.rows = rows;
    this.firstValues = new long[partitions];
    Arrays.setAll(
        firstValues, p -> Long.parseLong(restored.getOrDefault(splitName(p), String.valueOf(p))));
    this.zeroMicros =
        nowMicros() - schedule.dueMicros(Arrays.stream(firstValues).min().orElseThrow());
  }

  @Override
  public Map<String, String> startPositions() {
    Map<String, String> positions = new TreeMap<>();
    for (int p = 0; p < firstValues.length; p++) {
      positions.put(splitName(p), String.valueOf(firstValues[p]));
    }
    return positions;
  }

  @Override
  public SourceReader openReader(int taskIndex, ReaderContext context) {
    return new PartitionReader(taskIndex, context);
  }

  @Override
  public SourceOffsets offsets(Map<String, String> from, Map<String, String> to) {
    return new SourceOffsets(rowsBefore(from), rowsBefore(to), null, Map.of());
  }

  @Override
  public Predicate<Map<String, String>> available() {
    long elapsedMicros = nowMicros() - zeroMicros;
    return positions ->
        positions.values().stream()
            .mapToLong(Long::parseLong)
            .allMatch(next -> next >= rows || schedule.dueMicros(next) > elapsedMicros);
  }

  private String rowsBefore(Map<String, String> positions) {
    return String.valueOf(
        positions.values().stream()
            .mapToLong(next -> Long.parseLong(next) / firstValues.length)
            .sum());
  }

  private static String splitName(int partition) {
    return "rate-" + partition;
  }

  private static long nowMicros() {
    Instant now = Instant.now();
    return TimeUnit.SECONDS.toMicros(now.getEpochSecond())
        + TimeUnit.NANOSECONDS.toMicros(now.getNano());
  }

  private final class PartitionReader implements SourceReader {
    private final String name;
    private final ReaderContext context;
    private final int split;
    private final Doorbell doorbell = new Doorbell();
    private final RowWriter writer = new RowWriter();
    private long next;
    private boolean ended;

    PartitionReader(int partition, ReaderContext context) {
      this.name = splitName(partition);
      this.context = context;
      this.split = context.register(new Split(name, "rate", partition));
      this.next = firstValues[partition];
    }

    @Override
    public int poll(int maxRows) {
      if (ended) {
        return 0;
      }
      long now = nowMicros();
      int count = 0;
      for (long due = nextDueMicros();
          count < maxRows && next < rows && due <= now;
          due = nextDueMicros()) {
        context.emit(writer.start(2).setLong(0, due).setLong(1, next).finish(), split, next, due);
        next += firstValues.length;
        count++;
      }
      context.setCaughtUp(split, count < maxRows);
      if (next >= rows) {
        ended = true;
        context.finish(split);
      }
      return count;
    }

    @Override
    public void await(long timeoutNanos) {
      long untilDue = TimeUnit.MICROSECONDS.toNanos(nextDueMicros() - nowMicros());
      doorbell.await(ended ? timeoutNanos : Math.min(timeoutNanos, untilDue));
    }

    @Override
    public void wakeup() {
      doorbell.ring();
    }

    @Override
    public boolean isEnded() {
      return ended;
    }

    @Override
    public Map<String, String> positions() {
      return Map.of(name, String.valueOf(next));
    }

    @Override
    public void close() {}

    private long nextDueMicros() {
      return zeroMicros + schedule.dueMicros(next);
    }
  }
}
