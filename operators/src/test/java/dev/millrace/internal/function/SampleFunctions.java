package dev.millrace.internal.function;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.expr.Lazy;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import org.jspecify.annotations.Nullable;

/** One function for each way of declaring a parameter. */
public final class SampleFunctions {
  private SampleFunctions() {}

  @SqlFunction(name = "sample_pick")
  public static Bytes pickBigint(long value) {
    return Bytes.utf8("bigint");
  }

  @SqlFunction(name = "sample_pick")
  public static Bytes pickFloat(float value) {
    return Bytes.utf8("float");
  }

  @SqlFunction(name = "sample_pick")
  public static Bytes pickDouble(double value) {
    return Bytes.utf8("double");
  }

  @SqlFunction(name = "sample_pick")
  public static Bytes pickDecimal(Decimal value) {
    return Bytes.utf8("decimal");
  }

  @SqlFunction(name = "sample_pick")
  public static Bytes pickTimestamp(@Sql("timestamp") long value) {
    return Bytes.utf8("timestamp");
  }

  @SqlFunction(name = "sample_same")
  @Sql("#0")
  public static Bytes same(@Sql("string|binary") Bytes value) {
    return value;
  }

  @SqlFunction(name = "sample_shift")
  public static int shift(int value, @Default("1") @Sql(constant = true) int step) {
    return value + step;
  }

  @SqlFunction(name = "sample_join")
  public static Bytes join(@Sql(atLeast = 1) Bytes[] parts, @Scratch BytesBuilder out) {
    for (Bytes part : parts) {
      out.append(part);
    }
    return out.view();
  }

  @SqlFunction(name = "sample_last")
  @Sql("T")
  public static @Nullable Value last(@Sql("T") @Nullable Value[] values) {
    Value last = null;
    for (Value value : values) {
      last = value == null ? last : value;
    }
    return last;
  }

  @SqlFunction(name = "sample_size")
  public static int size(@Default("NULL") @Sql("array<T>") @Nullable Row array) {
    return array == null ? -1 : array.size();
  }

  @SqlFunction(name = "sample_try")
  @Sql("T")
  public static @Nullable Value attempt(@Sql("T") Lazy value) {
    try {
      return value.get();
    } catch (MillraceException e) {
      return null;
    }
  }

  @SqlFunction(name = "sample_map")
  @Sql("array<U>")
  public static Row map(
      @Sql("array<T>") Row array,
      @Sql("(T, int?) -> U") Lambda function,
      @Scratch Value element,
      @Scratch Value index,
      @Scratch RowWriter out) {
    out.start(array.size());
    for (int i = 0; i < array.size(); i++) {
      out.set(i, function.apply(array.get(i, element), index.setInt(i)));
    }
    return out.finish();
  }

  /** Reports each call to the context. */
  @SqlFunction(name = "sample_counted")
  @Sql("T")
  public static Value counted(@Sql("T") Value value, FunctionContext context) {
    context.countMalformed();
    return value;
  }

  @SqlFunction(name = "sample_tick", deterministic = false)
  public static long tick(FunctionContext context) {
    return context.nowMicros();
  }

  @SqlFunction(name = "sample_fail")
  @Sql("void")
  public static @Nullable Value fail() {
    throw new MillraceException("SAMPLE", "It fails.");
  }

  /** The length of a text that is not empty. */
  public static final class Measured {
    private final int length;

    public Measured(String text) {
      if (text.isEmpty()) {
        throw new MillraceException("SAMPLE", "It is empty.");
      }
      length = text.length();
    }
  }

  @SqlFunction(name = "sample_length", resultType = "lengthType")
  public static int length(@Prepared Measured text) {
    return text.length;
  }

  public static DataType lengthType(CallSite site) {
    return AtomicType.BIGINT;
  }

  @SqlFunction(name = "sample_nullif")
  public static Expr nullIf(Expressions sql, Expr value, Expr other) {
    return sql.call("if", sql.call("=", value, other), Literal.of(null, value.type()), value);
  }
}
