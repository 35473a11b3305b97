package dev.millrace.internal.benchmark.micro;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.runtime.shuffle.Frames;
import dev.millrace.internal.runtime.shuffle.Outlet;
import dev.millrace.internal.runtime.shuffle.Ring;
import dev.millrace.internal.runtime.shuffle.RingSize;
import dev.millrace.internal.runtime.shuffle.Waker;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** A row goes to another thread and comes back, so each operation is two hops. */
public class RingHopBenchmark extends Defaults {
  private static final int BURST_ROWS = 512;
  private static final long WAIT_NANOS = 1_000_000_000;

  /** How long a thread spins before it parks: as an unpinned task does, and as if for ever. */
  @Param({"1000", "1000000"})
  public long spinNanos;

  private final Waker caller = new Waker();
  private final Waker echo = new Waker();
  private final Ring there = new Ring(RingSize.DEFAULT.slots(), caller, echo);
  private final Ring back = new Ring(RingSize.DEFAULT.slots(), echo, caller);
  private final Outlet outlet = new Outlet(there, RingSize.DEFAULT.slotBytes());
  private final Row sent =
      new RowWriter()
          .start(3)
          .setBytes(0, Bytes.utf8("user-14711"))
          .setDouble(1, 612.05)
          .setLong(2, 1)
          .finish();
  private final Row received = new Row();
  private final Origin origin = new Origin();
  private final Thread echoThread = new Thread(this::echo, "echo");

  @Setup
  public void start() {
    echoThread.start();
  }

  @TearDown
  public void stop() throws InterruptedException {
    echoThread.interrupt();
    echoThread.join();
  }

  /** The latency of a lone row. */
  @Benchmark
  public Row roundTrip() {
    return exchange(1);
  }

  /** The cost of a row under load, when rows share slots and wake-ups. */
  @Benchmark
  @OperationsPerInvocation(BURST_ROWS)
  public Row roundTripInBurst() {
    return exchange(BURST_ROWS);
  }

  /** A burst is smaller than a ring, so no flush can fail. */
  private Row exchange(int rows) {
    for (int i = 0; i < rows; i++) {
      outlet.putRow(sent, origin);
    }
    outlet.flush();
    for (int left = rows; left > 0; ) {
      Frames frames = back.poll();
      if (frames == null) {
        caller.await(spinNanos, WAIT_NANOS);
      } else {
        frames.readRow(received, origin);
        left--;
      }
    }
    return received;
  }

  private void echo() {
    Outlet replies = new Outlet(back, RingSize.DEFAULT.slotBytes());
    Row row = new Row();
    Origin rowOrigin = new Origin();
    while (!Thread.currentThread().isInterrupted()) {
      Frames frames = there.poll();
      if (frames == null) {
        replies.flush();
        echo.await(spinNanos, WAIT_NANOS);
      } else {
        replies.putRow(frames.readRow(row, rowOrigin), rowOrigin);
      }
    }
  }
}
