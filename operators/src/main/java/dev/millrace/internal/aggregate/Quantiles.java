package dev.millrace.internal.aggregate;

import static dev.millrace.internal.types.AtomicType.INT;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code approx_percentile}. A sketch holds some of the values, in order, each with bounds on its
 * rank: at least so many values are not above it, and at most so many are below it. Between
 * neighbours those bounds differ by at most count / accuracy, and merging adds both sides of that.
 */
public final class Quantiles implements Combiner {
  public static final long DEFAULT_ACCURACY = 10_000;
  private static final int LONG_DIGITS = 18;

  // The longs of an entry.
  private static final int VALUE = 0;
  private static final int NOT_ABOVE = 8;
  private static final int BELOW = 16;
  private static final int ENTRY = 24;

  private final boolean floating;
  private final long accuracy;
  private final BytesBuilder merged = new BytesBuilder();

  private Quantiles(boolean floating, long accuracy) {
    this.floating = floating;
    this.accuracy = accuracy;
  }

  static Decomposition percentile(Arguments call) {
    Expressions sql = call.sql();
    DataType given = call.get(0).type();
    DataType type =
        given == AtomicType.STRING || given == AtomicType.VOID ? AtomicType.DOUBLE : given;
    DataType stored = storedType(call, type);
    boolean several = call.get(1).type() instanceof ArrayType;
    List<?> percentages = percentages(call, several);
    long accuracy = accuracy(call);
    Expr one =
        sql.invoke(
            "sketch", Quantiles.class, "ofValue", AtomicType.BINARY, sql.cast(call.get(0), stored));
    return new Decomposition(
        List.of(Part.tiered(one, () -> new Quantiles(stored == AtomicType.DOUBLE, accuracy))),
        parts -> {
          Expr found =
              sql.invoke(
                  "quantiles",
                  Quantiles.class,
                  "find",
                  new ArrayType(stored),
                  parts.get(0),
                  Literal.of(percentages, new ArrayType(AtomicType.DOUBLE)));
          return several
              ? sql.cast(found, new ArrayType(type))
              : sql.cast(sql.subscript(found, Literal.of(0, AtomicType.INT)), type);
        });
  }

  /** A type whose values are 64 bits that order as a long or as a double. */
  private static DataType storedType(Arguments call, DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.precision() <= LONG_DIGITS ? type : AtomicType.DOUBLE;
    }
    return switch (type.carrier()) {
      case INT, LONG -> type;
      case FLOAT, DOUBLE -> AtomicType.DOUBLE;
      default ->
          throw TypeErrors.unexpectedInput(
              call.function(), 0, "a number, a date, a timestamp or an interval", call.get(0));
    };
  }

  private static List<?> percentages(Arguments call, boolean several) {
    List<?> percentages =
        several
            ? (List<?>) call.constant(1, new ArrayType(AtomicType.DOUBLE))
            : List.of(call.constant(1, AtomicType.DOUBLE));
    for (Object percentage : percentages) {
      if (percentage != null) {
        call.requireBetween("percentage", (Double) percentage, 0, 1);
      }
    }
    return percentages;
  }

  private static long accuracy(Arguments call) {
    long accuracy = call.has(2) ? (Long) call.constant(2, AtomicType.BIGINT) : DEFAULT_ACCURACY;
    call.requireBetween("accuracy", accuracy, 1, Integer.MAX_VALUE);
    return accuracy;
  }

  public static Bytes ofValue(Value value, @Scratch BytesBuilder out) {
    return out.putLong(value.getLong()).putLong(1).putLong(0).view();
  }

  public static @Nullable Row find(Bytes sketch, Row percentages, @Scratch RowWriter out) {
    out.start(percentages.size());
    for (int i = 0; i < percentages.size(); i++) {
      long rank = (long) Math.ceil(percentages.getDouble(i) * count(sketch));
      int at = 0;
      while (get(sketch, at + NOT_ABOVE) < rank) {
        at += ENTRY;
      }
      out.setLong(i, get(sketch, at + VALUE));
    }
    return percentages.size() == 0 ? null : out.finish();
  }

  @Override
  public Value combine(Value earlier, Value later) {
    Bytes left = earlier.getBytes();
    Bytes right = later.getBytes();
    long slack = (count(left) + count(right)) / accuracy;
    byte[] out = merged.clear().reserve((long) left.length() + right.length());
    int end = 0;
    int leftAt = 0;
    int rightAt = 0;
    while (leftAt < left.length() || rightAt < right.length()) {
      int order =
          leftAt == left.length()
              ? 1
              : rightAt == right.length()
                  ? -1
                  : compare(get(left, leftAt + VALUE), get(right, rightAt + VALUE));
      long value = order <= 0 ? get(left, leftAt + VALUE) : get(right, rightAt + VALUE);
      long below = below(left, leftAt) + below(right, rightAt);
      leftAt += order <= 0 ? ENTRY : 0;
      rightAt += order >= 0 ? ENTRY : 0;
      // The entry before this one can go if its neighbours are close enough.
      if (end >= 2 * ENTRY
          && below - LittleEndian.getLong(out, end - 2 * ENTRY + NOT_ABOVE) <= slack) {
        end -= ENTRY;
      }
      LittleEndian.putLong(out, end + VALUE, value);
      LittleEndian.putLong(
          out, end + NOT_ABOVE, countBefore(left, leftAt) + countBefore(right, rightAt));
      LittleEndian.putLong(out, end + BELOW, below);
      end += ENTRY;
    }
    return earlier.setBytes(out, 0, end);
  }

  private int compare(long left, long right) {
    return floating
        ? Ordering.compareDoubles(Double.longBitsToDouble(left), Double.longBitsToDouble(right))
        : Long.compare(left, right);
  }

  private static long below(Bytes sketch, int at) {
    return at < sketch.length() ? get(sketch, at + BELOW) : count(sketch);
  }

  private static long countBefore(Bytes sketch, int at) {
    return at == 0 ? 0 : get(sketch, at - ENTRY + NOT_ABOVE);
  }

  /** The greatest value is always kept, and its bound is exact. */
  private static long count(Bytes sketch) {
    return countBefore(sketch, sketch.length());
  }

  private static long get(Bytes sketch, int at) {
    return LittleEndian.getLong(sketch.array(), sketch.offset() + at);
  }
}
