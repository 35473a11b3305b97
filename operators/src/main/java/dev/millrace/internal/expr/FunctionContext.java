package dev.millrace.internal.expr;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * What a task lends to the functions that it runs.
 *
 * @param malformedCounter counts one malformed record
 * @param clockMicros the wall clock, in microseconds since 1970
 * @param userFunctions those that the task has opened
 */
public record FunctionContext(
    Runnable malformedCounter, LongSupplier clockMicros, Supplier<OpenFunctions> userFunctions) {
  /** For evaluation outside a flow: it counts nothing, and reads the system's clock. */
  public static final FunctionContext DETACHED =
      new FunctionContext(() -> {}, () -> ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now()));

  /** For expressions that call no function of the user's. */
  public FunctionContext(Runnable malformedCounter, LongSupplier clockMicros) {
    this(
        malformedCounter,
        clockMicros,
        () -> {
          throw new IllegalStateException("Only a task runs the user's functions");
        });
  }

  public void countMalformed() {
    malformedCounter.run();
  }

  public long nowMicros() {
    return clockMicros.getAsLong();
  }
}
