package dev.millrace.internal.library;

import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SessionZone;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.time.Micros;

/** The present, by the clock of the task that runs the row. */
public final class ClockFunctions {
  private ClockFunctions() {}

  @SqlFunction(
      name = "current_timestamp",
      aliases = "now",
      summary =
          "The time at which the row is processed. The parentheses of current_timestamp are optional.",
      example = "current_timestamp() > TIMESTAMP '2020-01-01'",
      result = "true",
      deterministic = false)
  @Sql("timestamp")
  public static long currentTimestamp(FunctionContext context) {
    return context.nowMicros();
  }

  @SqlFunction(
      name = "current_date",
      aliases = "curdate",
      summary = "Today in the session's time zone. The parentheses of current_date are optional.",
      example = "current_date() > DATE '2020-01-01'",
      result = "true",
      deterministic = false)
  @Sql("date")
  public static int currentDate(FunctionContext context, @Scratch SessionZone zone) {
    return zone.get().dateAt(context.nowMicros());
  }

  @SqlFunction(
      name = "localtimestamp",
      summary = "The wall clock in the session's time zone, as a TIMESTAMP_NTZ.",
      example = "typeof(localtimestamp())",
      result = "timestamp_ntz",
      deterministic = false)
  @Sql("timestamp_ntz")
  public static long localTimestamp(FunctionContext context, @Scratch SessionZone zone) {
    return zone.get().toLocal(context.nowMicros());
  }

  @SqlFunction(name = "unix_timestamp", deterministic = false)
  public static long unixTimestamp(FunctionContext context) {
    return context.nowMicros() / Micros.PER_SECOND;
  }
}
