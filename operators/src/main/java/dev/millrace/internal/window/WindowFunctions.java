package dev.millrace.internal.window;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Expressions that make and read the struct of a window. */
public final class WindowFunctions {
  private static final String WINDOW_TIME = "window_time";

  private WindowFunctions() {}

  public static StructType type(DataType time) {
    return StructType.EMPTY.add("start", time).add("end", time);
  }

  public static boolean isWindow(DataType type) {
    return type.equals(type(AtomicType.TIMESTAMP)) || type.equals(type(AtomicType.TIMESTAMP_NTZ));
  }

  @SqlFunction(
      name = WINDOW_TIME,
      summary = "The event time of a window: its last microsecond.",
      example =
          "window_time(named_struct('start', TIMESTAMP '2025-01-31 10:00:00', 'end', TIMESTAMP '2025-01-31 10:05:00'))",
      result = "2025-01-31 10:04:59.999999")
  public static Expr windowTime(Expressions sql, Expr window) {
    if (!isWindow(window.type())) {
      throw TypeErrors.unexpectedInput(WINDOW_TIME, 0, "a window", window);
    }
    return sql.invoke(
        WINDOW_TIME,
        WindowFunctions.class,
        "lastMicrosecond",
        ((StructType) window.type()).type(1),
        window);
  }

  /** The window of a call of {@code window_time}; any other value as it is. */
  public static Expr withoutWindowTime(Expr value) {
    return value instanceof Call call && call.name().equals(WINDOW_TIME)
        ? call.arguments().get(0)
        : value;
  }

  /** The microseconds of a time, or an error if its windows could not be counted in them. */
  public static Expr micros(Expressions sql, Expr time) {
    return sql.invoke("window", WindowFunctions.class, "checked", AtomicType.BIGINT, time);
  }

  /** The window that starts at these microseconds. */
  public static Expr startingAt(Expressions sql, Expr start, WindowGrid grid, StructType type) {
    Expr end = sql.call("+", start, constant(grid.size()));
    return new MakeRow(List.of(Retype.of(start, type.type(0)), Retype.of(end, type.type(1))), type);
  }

  /** The one window of a time, where windows do not overlap. */
  public static Expr only(Expressions sql, Expr time, WindowGrid grid) {
    Expr start =
        sql.invoke(
            "window",
            WindowFunctions.class,
            "lastStart",
            AtomicType.BIGINT,
            time,
            constant(grid.slide()),
            constant(grid.offset()));
    return startingAt(sql, start, grid, type(time.type()));
  }

  /** An array of the windows of a time, the latest first as in Spark. */
  public static Expr all(Expressions sql, Expr time, WindowGrid grid) {
    return sql.invoke(
        "window",
        WindowFunctions.class,
        "windows",
        new ArrayType(type(time.type())),
        time,
        constant(grid.size()),
        constant(grid.slide()),
        constant(grid.offset()));
  }

  public static @Nullable Value lastMicrosecond(Row window, @Scratch Value out) {
    return window.isNull(1) ? null : out.setLong(window.getLong(1) - 1);
  }

  public static long checked(long micros) {
    if (micros <= -WindowGrid.LIMIT || micros >= WindowGrid.LIMIT) {
      throw new MillraceException(
          "DATETIME_OVERFLOW",
          "The time of a window must be within 73,000 years of 1970. Check the unit that it was converted from.");
    }
    return micros;
  }

  public static long lastStart(long micros, long slide, long offset) {
    return micros - Math.floorMod(checked(micros) - offset, slide);
  }

  public static Row windows(
      long micros,
      long size,
      long slide,
      long offset,
      @Scratch RowWriter array,
      @Scratch RowWriter window) {
    array.start(0);
    for (long start = lastStart(micros, slide, offset); start + size > micros; start -= slide) {
      array.setRow(
          array.add(), window.start(2).setLong(0, start).setLong(1, start + size).finish());
    }
    return array.finish();
  }

  private static Expr constant(long micros) {
    return Literal.of(micros, AtomicType.BIGINT);
  }
}
