package dev.millrace.internal.expr;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.LongSupplier;

/**
 * What a task lends to the functions that it runs.
 *
 * @param malformedCounter counts one malformed record
 * @param clockMicros the wall clock, in microseconds since 1970
 */
public record FunctionContext(Runnable malformedCounter, LongSupplier clockMicros) {
  /** For evaluation outside a flow: it counts nothing, and reads the system's clock. */
  public static final FunctionContext DETACHED =
      new FunctionContext(() -> {}, () -> ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));

  public void countMalformed() {
    malformedCounter.run();
  }

  public long nowMicros() {
    return clockMicros.getAsLong();
  }
}
