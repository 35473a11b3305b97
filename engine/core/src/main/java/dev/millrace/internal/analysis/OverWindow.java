package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.OverClause;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Retype;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.logical.Rolling;
import dev.millrace.internal.rolling.Frame;
import dev.millrace.internal.rolling.TieOrder;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.window.WindowFunctions;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Resolves the key, the order and the frame of one OVER. */
final class OverWindow {
  private static final long SECOND_MICROS = 1_000_000;

  /** The functions that count a TIMESTAMP in whole units, and so follow its watermark. */
  private static final Map<String, Long> UNIT_MICROS =
      Map.of(
          "unix_seconds",
          SECOND_MICROS,
          "unix_timestamp",
          SECOND_MICROS,
          "unix_millis",
          1_000L,
          "unix_micros",
          1L);

  private final Expressions sql;
  private final ExpressionResolver resolver;
  private final OverClause clause;
  private final Expr order;

  OverWindow(Expressions sql, Scope scope, OverClause clause) {
    this.sql = sql;
    this.resolver = new ExpressionResolver(sql, scope);
    this.clause = clause;
    if (clause.orderBy().isEmpty() || clause.orderBy().get(0).descending()) {
      throw unsupported(
          "On a stream, OVER needs an ORDER BY that begins with the time, ascending; otherwise a row would depend on all rows to come.");
    }
    order = resolver.resolve(clause.orderBy().get(0).value());
    if (!isTimestamp() && order.type() != AtomicType.DATE && !isWhole(order.type())) {
      throw unsupported(
          "The ORDER BY of an OVER must begin with a timestamp, a date or a whole number, but this is %s. Put the time first."
              .formatted(order.type().sql()));
    }
  }

  static AnalysisException unsupported(String message) {
    return new AnalysisException("NON_TIME_WINDOW_NOT_SUPPORTED_IN_STREAMING", message);
  }

  Rolling.Spec spec() {
    List<Expr> keys = clause.partitionBy().stream().map(this::orderable).distinct().toList();
    List<Rolling.Tie> ties = clause.orderBy().stream().skip(1).map(this::tie).toList();
    BitSet read = Slots.columns(order);
    if (read.cardinality() == 1) {
      int at = read.nextSetBit(0);
      if (WindowFunctions.withoutWindowTime(order) instanceof ColumnRef && isTimestamp()) {
        return new Rolling.Spec(keys, time(), at, 1, ties);
      }
      if (isEndOfWindow()) {
        // The watermark bounds a window's last microsecond.
        return new Rolling.Spec(
            keys, sql.call("-", time(), Literal.of(1L, AtomicType.BIGINT)), at, 1, ties);
      }
      Expr column = new ColumnRef(at, AtomicType.TIMESTAMP);
      if (order.equals(sql.explicitCast(column, AtomicType.BIGINT, false))) {
        return new Rolling.Spec(keys, order, at, SECOND_MICROS, ties);
      }
      for (Map.Entry<String, Long> unit : UNIT_MICROS.entrySet()) {
        if (order.equals(sql.call(unit.getKey(), column))) {
          return new Rolling.Spec(keys, order, at, unit.getValue(), ties);
        }
      }
    }
    return new Rolling.Spec(keys, time(), -1, 0, ties);
  }

  private boolean isEndOfWindow() {
    return isTimestamp()
        && order instanceof GetField
        && order.children().get(0) instanceof ColumnRef struct
        && struct.type() instanceof StructType type
        && type.names().equals(List.of("start", "end"))
        && order.equals(sql.field(struct, "end"));
  }

  private Expr time() {
    if (isTimestamp()) {
      return Retype.of(order, AtomicType.BIGINT);
    }
    return sql.cast(
        order.type() == AtomicType.DATE ? sql.call("unix_date", order) : order, AtomicType.BIGINT);
  }

  private Rolling.Tie tie(OverClause.Sort sort) {
    Expr value = orderable(sort.value());
    return new Rolling.Tie(
        value, new TieOrder.Key(value.type(), sort.descending(), sort.nullsFirst()));
  }

  private Expr orderable(Expression expression) {
    Expr value = resolver.resolve(expression);
    TypeErrors.requireOrderable("OVER", value.type());
    return value;
  }

  Frame frame() {
    OverClause.Extent extent = clause.frame();
    if (extent == null) {
      return new Frame(false, Frame.UNBOUNDED, 0);
    }
    Frame frame =
        new Frame(
            extent.byRows(), distance(extent, extent.start()), distance(extent, extent.end()));
    if (frame.start() < frame.end() || frame.end() == Frame.UNBOUNDED) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON",
          "This frame ends before it starts. Write the earlier bound first.");
    }
    return frame;
  }

  private long distance(OverClause.Extent extent, OverClause.Bound bound) {
    Expression written = bound.distance();
    long distance =
        written != null
            ? measure(extent.byRows(), written)
            : bound.side() == OverClause.Side.CURRENT ? 0 : Frame.UNBOUNDED;
    if (distance < 0 || (distance > 0 && bound.side() == OverClause.Side.FOLLOWING)) {
      throw unsupported(
          "On a stream, a frame cannot reach past the current row. End it at CURRENT ROW or before.");
    }
    return distance;
  }

  private long measure(boolean byRows, Expression written) {
    if (byRows) {
      return wholeConstant(written, "A bound of ROWS");
    }
    if (clause.orderBy().size() > 1) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER",
          "A RANGE with a distance takes one value in ORDER BY. Keep only the time.");
    }
    if (isWhole(order.type())) {
      return wholeConstant(written, "A bound of a RANGE of numbers");
    }
    Object value = constant(written).value();
    if (value instanceof Duration length) {
      if (isTimestamp()) {
        return TimeUnit.MICROSECONDS.convert(length);
      }
      if (length.equals(Duration.ofDays(length.toDays()))) {
        return length.toDays();
      }
    } else if (value instanceof Integer days && !isTimestamp()) {
      return days;
    }
    throw new AnalysisException(
            "DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE",
            isTimestamp()
                ? "A RANGE of timestamps takes an interval of days or less, such as INTERVAL 10 MINUTES. To give it in seconds, order by the time cast to BIGINT."
                : "A RANGE of dates takes whole days, such as INTERVAL 7 DAYS.")
        .at(written.place());
  }

  long wholeConstant(Expression written, String what) {
    Literal literal = constant(written);
    if (isWhole(literal.type()) && literal.value() instanceof Number number) {
      return number.longValue();
    }
    throw new AnalysisException(
            "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", what + " must be a whole number.")
        .at(written.place());
  }

  private Literal constant(Expression written) {
    return sql.fold(resolver.resolve(written))
        .orElseThrow(
            () ->
                new AnalysisException(
                        "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", "This distance must be a constant.")
                    .at(written.place()));
  }

  private boolean isTimestamp() {
    return order.type() == AtomicType.TIMESTAMP || order.type() == AtomicType.TIMESTAMP_NTZ;
  }

  private static boolean isWhole(DataType type) {
    return type instanceof AtomicType atomic && atomic.isIntegral();
  }
}
