package dev.millrace.internal.formats.avro;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.FLOAT;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.SMALLINT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP_NTZ;
import static dev.millrace.internal.types.AtomicType.TINYINT;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.decimal.Decimals;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import java.math.BigInteger;
import java.util.Optional;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Resolver;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Readers of values that hold no others. Units and scales are the writer's where it states them, so
 * a schema that moves from milliseconds to microseconds keeps its meaning.
 */
final class ScalarReaders {
  private ScalarReaders() {}

  /** Empty if the type cannot hold what was written. */
  static Optional<AvroReader> of(Resolver.Action action, DataType type) {
    Schema writer = action.writer;
    Schema meaning = writer.getLogicalType() == null ? action.reader : writer;
    return Optional.ofNullable(
        switch (writer.getType()) {
          case BOOLEAN ->
              type == BOOLEAN
                  ? (AvroReader) (in, out, index) -> out.setBoolean(index, in.decoder.readBoolean())
                  : null;
          case INT -> ofInt(meaning, type);
          case LONG -> ofLong(meaning, type);
          case FLOAT -> ofFloat(type);
          case DOUBLE ->
              type == DOUBLE
                  ? (AvroReader) (in, out, index) -> out.setDouble(index, in.decoder.readDouble())
                  : null;
          case STRING, BYTES, FIXED ->
              ofBytes(
                  writer.getType() == Schema.Type.FIXED ? writer.getFixedSize() : -1,
                  meaning,
                  type);
          case ENUM -> type == STRING ? ofEnum((Resolver.EnumAdjust) action) : null;
          default -> null;
        });
  }

  private static @Nullable AvroReader ofInt(Schema meaning, DataType type) {
    if (type == INT
        || type == DATE
        || (type instanceof IntervalType interval && interval.isYearMonth())) {
      return (in, out, index) -> out.setInt(index, in.decoder.readInt());
    }
    if (type == TINYINT || type == SMALLINT) {
      return (in, out, index) -> {
        int value = in.decoder.readInt();
        if (value != (type == TINYINT ? (byte) value : (short) value)) {
          throw new BadAvro("a number is too large for " + type.sql());
        }
        out.setInt(index, value);
      };
    }
    return ofLong(meaning, type); // Ints and longs are encoded alike.
  }

  private static @Nullable AvroReader ofLong(Schema meaning, DataType type) {
    if (type == BIGINT || (type instanceof IntervalType interval && !interval.isYearMonth())) {
      return (in, out, index) -> out.setLong(index, in.decoder.readLong());
    }
    if (type == FLOAT) {
      return (in, out, index) -> out.setFloat(index, (float) in.decoder.readLong());
    }
    if (type == DOUBLE) {
      return (in, out, index) -> out.setDouble(index, (double) in.decoder.readLong());
    }
    long unit = AvroSchemas.microsPerUnit(meaning);
    if ((type != TIMESTAMP && type != TIMESTAMP_NTZ) || unit == 0) {
      return null;
    }
    long limit = Long.MAX_VALUE / unit;
    return (in, out, index) -> {
      long time = in.decoder.readLong();
      if (unit > 1 && (time > limit || time < -limit)) {
        throw new BadAvro("a timestamp is out of range");
      }
      out.setLong(index, time * unit);
    };
  }

  private static @Nullable AvroReader ofFloat(DataType type) {
    if (type == FLOAT) {
      return (in, out, index) -> out.setFloat(index, in.decoder.readFloat());
    }
    return type == DOUBLE ? (in, out, index) -> out.setDouble(index, in.decoder.readFloat()) : null;
  }

  /** The size is negative unless it is fixed. */
  private static @Nullable AvroReader ofBytes(int size, Schema meaning, DataType type) {
    if (type == STRING || type == BINARY) {
      return (in, out, index) -> out.setBytes(index, size < 0 ? in.sized() : in.fixed(size));
    }
    if (!(type instanceof DecimalType target
        && meaning.getLogicalType() instanceof LogicalTypes.Decimal written)) {
      return null;
    }
    Decimal value = new Decimal();
    return (in, out, index) -> {
      setDigits(size < 0 ? in.sized() : in.fixed(size), written.getScale(), value);
      if (!Decimals.toType(value, target.precision(), target.scale(), value)) {
        throw new BadAvro("a number is too large for " + target.sql());
      }
      out.setDecimal(index, value);
    };
  }

  private static void setDigits(Bytes bigEndian, int scale, Decimal into) throws BadAvro {
    if (bigEndian.length() == 0) {
      throw new BadAvro("a decimal has no digits");
    }
    long digits = bigEndian.byteAt(0);
    for (int i = 1; i < bigEndian.length(); i++) {
      if (digits << Byte.SIZE >> Byte.SIZE != digits) {
        if (bigEndian.length() - i > Long.SIZE) {
          throw new BadAvro("a decimal has too many digits");
        }
        into.set(new BigInteger(bigEndian.array(), bigEndian.offset(), bigEndian.length()), scale);
        return;
      }
      digits = (digits << Byte.SIZE) | Byte.toUnsignedLong(bigEndian.byteAt(i));
    }
    into.set(digits, scale);
  }

  private static AvroReader ofEnum(Resolver.EnumAdjust action) {
    Bytes[] symbols =
        action.reader.getEnumSymbols().stream().map(Bytes::utf8).toArray(Bytes[]::new);
    return (in, out, index) -> {
      int written = in.choice(action.adjustments.length);
      if (action.adjustments[written] < 0) {
        throw new BadAvro(
            "the reader's enum `%s` has neither the symbol %s nor a default"
                .formatted(action.reader.getName(), action.writer.getEnumSymbols().get(written)));
      }
      out.setBytes(index, symbols[action.adjustments[written]]);
    };
  }
}
