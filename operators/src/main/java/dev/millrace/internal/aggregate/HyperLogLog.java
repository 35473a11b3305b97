package dev.millrace.internal.aggregate;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.types.AtomicType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code approx_count_distinct}, with Spark's hash and registers. A sketch is a byte for each
 * register or, while that is shorter, an int for each that is not zero, in order: its index, then a
 * byte of rank.
 */
public final class HyperLogLog implements Combiner {
  private static final double DEFAULT_ERROR = 0.05;

  /** By precision, from 4: the estimates up to which HyperLogLog++ counts empty registers. */
  private static final int[] LINEAR_LIMITS = {
    10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 15500, 20000, 50000, 120000, 350000
  };

  private final int registers;
  private final BytesBuilder merged = new BytesBuilder();

  private HyperLogLog(int precision) {
    registers = 1 << precision;
  }

  static Decomposition count(Arguments call) {
    Expressions sql = call.sql();
    double error = call.has(1) ? (Double) call.constant(1, AtomicType.DOUBLE) : DEFAULT_ERROR;
    call.requireBetween("relative error", error, 0.0022, 0.39);
    int precision = (int) Math.ceil(2 * Math.log(1.106 / error) / Math.log(2));
    Literal bits = Literal.of(precision, AtomicType.INT);
    Expr value = call.get(0);
    // xxhash64 refuses a map, whose entries may be in any order.
    Expr hash =
        Ordering.isOrderable(value.type())
            ? sql.call("xxhash64", value)
            : sql.invoke(
                "hash", HyperLogLog.class, "hashOfKey", AtomicType.BIGINT, sql.key(List.of(value)));
    Expr one = sql.invoke("sketch", HyperLogLog.class, "ofHash", AtomicType.BINARY, hash, bits);
    return new Decomposition(
        List.of(
            Part.tiered(
                Aggregates.unlessNull(sql, List.of(value), one), () -> new HyperLogLog(precision))),
        parts ->
            sql.invoke(
                "estimate", HyperLogLog.class, "estimate", AtomicType.BIGINT, parts.get(0), bits));
  }

  public static long hashOfKey(Row key) {
    return KeyGroups.hash(key.bytes());
  }

  public static Bytes ofHash(long hash, int precision, @Scratch BytesBuilder out) {
    int index = (int) (hash >>> (Long.SIZE - precision));
    int rank = Long.numberOfLeadingZeros(hash << precision | 1L << (precision - 1)) + 1;
    return out.putInt(index << Byte.SIZE | rank).view();
  }

  public static long estimate(@Nullable Bytes sketch, int precision) {
    if (sketch == null) {
      return 0;
    }
    int size = 1 << precision;
    int step = sketch.length() == size ? 1 : Integer.BYTES;
    int empty = size;
    double sum = 0;
    for (int at = 0; at < sketch.length(); at += step) {
      int rank = sketch.byteAt(at);
      if (rank > 0) {
        empty--;
        sum += 1.0 / (1L << rank);
      }
    }
    double scale = alpha(size) * size * size;
    double raw = scale / (sum + empty);
    if (empty > 0) {
      double linear = size * Math.log((double) size / empty);
      if (linear <= LINEAR_LIMITS[precision - 4] || raw <= 2.5 * size) {
        return Math.round(linear);
      }
    }
    return Math.round(
        raw >= 5.0 * size ? raw : scale / (sum + size * sigma((double) empty / size)));
  }

  private static double alpha(int size) {
    return switch (size) {
      case 16 -> 0.673;
      case 32 -> 0.697;
      case 64 -> 0.709;
      default -> 0.7213 / (1 + 1.079 / size);
    };
  }

  /**
   * Ertl's weight for the share of empty registers, which removes the bias that Spark looks up in
   * tables.
   */
  private static double sigma(double share) {
    double sum = share;
    double weight = 1;
    for (double power = share * share; power > 1e-20; power *= power) {
      sum += power * weight;
      weight *= 2;
    }
    return sum;
  }

  @Override
  public Value combine(Value earlier, Value later) {
    Bytes left = earlier.getBytes();
    Bytes right = later.getBytes();
    if (left.length() < registers && right.length() < registers) {
      mergeSparse(left, right);
      if (merged.length() < registers) {
        return earlier.setBytes(merged.view());
      }
    }
    byte[] ranks = merged.clear().reserve(registers);
    Arrays.fill(ranks, 0, registers, (byte) 0);
    raise(ranks, left);
    raise(ranks, right);
    return earlier.setBytes(ranks, 0, registers);
  }

  private void mergeSparse(Bytes left, Bytes right) {
    merged.clear();
    int leftAt = 0;
    int rightAt = 0;
    while (leftAt < left.length() || rightAt < right.length()) {
      int first = entry(left, leftAt);
      int second = entry(right, rightAt);
      int order = Integer.compare(first >> Byte.SIZE, second >> Byte.SIZE);
      merged.putInt(order == 0 ? Math.max(first, second) : Math.min(first, second));
      leftAt += order <= 0 ? Integer.BYTES : 0;
      rightAt += order >= 0 ? Integer.BYTES : 0;
    }
  }

  private void raise(byte[] ranks, Bytes sketch) {
    boolean dense = sketch.length() == registers;
    for (int at = 0; at < sketch.length(); at += dense ? 1 : Integer.BYTES) {
      int index = dense ? at : entry(sketch, at) >> Byte.SIZE;
      ranks[index] = (byte) Math.max(ranks[index], sketch.byteAt(at));
    }
  }

  private static int entry(Bytes sketch, int at) {
    return at < sketch.length()
        ? LittleEndian.getInt(sketch.array(), sketch.offset() + at)
        : Integer.MAX_VALUE;
  }
}
