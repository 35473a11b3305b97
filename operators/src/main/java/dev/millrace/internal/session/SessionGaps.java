package dev.millrace.internal.session;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.ArgumentZone;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.options.Durations;
import dev.millrace.internal.time.CalendarInterval;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.IntervalType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Where the gap that follows a row ends. */
public final class SessionGaps {
  private static final String NAME = "session_window";

  private SessionGaps() {}

  /**
   * The gap is an INTERVAL, or text such as {@code 5 minutes}; either may differ from row to row.
   */
  public static Expr end(Expressions sql, Expr time, Expr gap) {
    if (gap.type() instanceof IntervalType) {
      return sql.call("+", time, gap);
    }
    if (gap.type() != AtomicType.STRING) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
          "The gap of a session must be text such as '5 minutes', or an INTERVAL, but it is %s."
              .formatted(gap.type().sql()));
    }
    if (sql.fold(gap).map(Literal::value).orElse(null) instanceof String text) {
      return constantEnd(sql, time, text);
    }
    return sql.invoke(NAME, SessionGaps.class, "plusText", time.type(), time, gap);
  }

  /** Spark would drop every row for a gap that is unreadable or not positive. */
  private static Expr constantEnd(Expressions sql, Expr time, String text) {
    CalendarInterval gap = new CalendarInterval();
    List<Long> lengths =
        gap.parse(Bytes.utf8(text))
            ? List.of(gap.months(), gap.days(), gap.micros())
            : List.of(0L, 0L, Durations.parse(text).map(TimeUnit.MICROSECONDS::convert).orElse(0L));
    if (lengths.stream().noneMatch(length -> length > 0)) {
      throw new AnalysisException(
          "CANNOT_PARSE_INTERVAL",
          "The gap `%s` is no positive length of time. Write it like `10 seconds` or `1 hour 30 minutes`."
              .formatted(text));
    }
    List<Expr> arguments = new ArrayList<>(List.of(time));
    lengths.forEach(length -> arguments.add(Literal.of(length, AtomicType.BIGINT)));
    return sql.invoke(NAME, SessionGaps.class, "plus", time.type(), arguments);
  }

  /** Unreadable text is no gap, so its row is in no session. */
  public static long plusText(
      long time, Bytes text, @Scratch CalendarInterval gap, @Scratch ArgumentZone zone) {
    return gap.parse(text) ? plus(time, gap.months(), gap.days(), gap.micros(), zone) : time;
  }

  public static long plus(
      long time, long months, long days, long micros, @Scratch ArgumentZone zone) {
    try {
      long moved = months == 0 ? time : zone.get().plusMonths(time, months);
      return Math.addExact(days == 0 ? moved : zone.get().plusDays(moved, days), micros);
    } catch (ArithmeticException e) {
      throw new MillraceException(
          "DATETIME_OVERFLOW",
          "The end of a session is out of range for a timestamp. Check the row's time and its gap.");
    }
  }
}
