package dev.millrace.internal.benchmark.trial;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * Sends payments at fixed times. Latency runs from the time at which one was due, however late it
 * leaves, so a stall counts against every record that it delays.
 */
record Schedule(long startNanos, int rate) {
  private static final long SECOND_NANOS = 1_000_000_000;

  long nanosAt(int second) {
    return startNanos + second * SECOND_NANOS;
  }

  int indexAt(int second) {
    return Sizes.WAITING + second * rate;
  }

  long dueNanos(int index) {
    return startNanos + (index - Sizes.WAITING) * SECOND_NANOS / rate;
  }

  /** Each request takes all that is due. Gives how late those from that second on left, in µs. */
  Histogram send(PaymentWriter writer, int end, int measuredFromSecond) throws IOException {
    Histogram lagMicros = new Histogram(3);
    while (writer.written() < end && !Thread.currentThread().isInterrupted()) {
      int next = writer.written();
      LockSupport.parkNanos(dueNanos(next) - System.nanoTime());
      long now = System.nanoTime();
      for (; next < end && dueNanos(next) <= now; next++) {
        if (next >= indexAt(measuredFromSecond)) {
          lagMicros.recordValue((now - dueNanos(next)) / 1_000);
        }
      }
      writer.writeUpTo(next);
    }
    return lagMicros;
  }
}
