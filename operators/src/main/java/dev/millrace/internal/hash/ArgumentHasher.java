package dev.millrace.internal.hash;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.text.PowersOfTen;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.MapType;
import org.jspecify.annotations.Nullable;

/** Hashes the arguments of one call in turn, and the members of those that have any. */
public final class ArgumentHasher {
  private static final long SEED = 42;

  private interface Step {
    long hash(SeededHash function, Value value, long seed);
  }

  private final Step[] steps;

  public ArgumentHasher(CallSite site) {
    steps = site.arguments().stream().map(argument -> step(argument.type())).toArray(Step[]::new);
  }

  public long hash(SeededHash function, @Nullable Value[] values) {
    long hash = SEED;
    for (int i = 0; i < values.length; i++) {
      Value value = values[i];
      if (value != null) {
        hash = steps[i].hash(function, value, hash);
      }
    }
    return hash;
  }

  private static Step step(DataType type) {
    // Adding zero turns -0.0 into 0.0.
    return switch (type.carrier()) {
      case BOOLEAN, INT -> (function, value, seed) -> function.ofInt(value.getInt(), seed);
      case LONG -> (function, value, seed) -> function.ofLong(value.getLong(), seed);
      case FLOAT ->
          (function, value, seed) ->
              function.ofInt(Float.floatToIntBits(value.getFloat() + 0f), seed);
      case DOUBLE ->
          (function, value, seed) ->
              function.ofLong(Double.doubleToLongBits(value.getDouble() + 0d), seed);
      case DECIMAL ->
          ((DecimalType) type).precision() <= PowersOfTen.MAX_LONG
              ? step(AtomicType.BIGINT)
              : wideDecimal();
      case BYTES -> (function, value, seed) -> function.ofBytes(value.getBytes(), seed);
      case ROW -> members(type);
    };
  }

  /**
   * The digits count as the bytes of {@link BigInteger#toByteArray}, which is how a row holds large
   * ones.
   */
  private static Step wideDecimal() {
    byte[] bigEndian = new byte[Long.BYTES];
    Bytes shortest = new Bytes();
    return (function, value, seed) -> {
      if (!value.isFixed()) {
        return function.ofBytes(value.getBytes(), seed);
      }
      long digits = value.getLong();
      int length =
          (Long.SIZE - Long.numberOfLeadingZeros(digits < 0 ? ~digits : digits)) / Byte.SIZE + 1;
      LittleEndian.putLong(bigEndian, 0, Long.reverseBytes(digits));
      return function.ofBytes(shortest.wrap(bigEndian, Long.BYTES - length, length), seed);
    };
  }

  private static Step members(DataType type) {
    if (type instanceof MapType) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.HASH_MAP_TYPE",
          "A map cannot be hashed, because equal maps may differ in order. Hash array_sort(map_entries(...)).");
    }
    Step[] steps = type.memberTypes().stream().map(ArgumentHasher::step).toArray(Step[]::new);
    Row row = new Row();
    Value holder = new Value();
    return (function, value, seed) -> {
      value.getRow(row);
      long hash = seed;
      for (int i = 0; i < row.size(); i++) {
        Value member = row.get(i, holder);
        if (member != null) {
          hash = steps[Math.min(i, steps.length - 1)].hash(function, member, hash);
        }
      }
      return hash;
    };
  }
}
