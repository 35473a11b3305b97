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

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.formats.avro.AvroWriters.FieldWriter;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;

/** Writers of values that hold no others and are not NULL. */
final class ScalarWriters {
  private ScalarWriters() {}

  /** Empty if the schema does not match the type. */
  static Optional<FieldWriter> of(Schema schema, DataType type, String path) {
    Schema.Type kind = schema.getType();
    boolean months = type instanceof IntervalType interval && interval.isYearMonth();
    if (kind == Schema.Type.BOOLEAN && type == BOOLEAN) {
      return Optional.of((row, index, out) -> out.writeBoolean(row.getBoolean(index)));
    }
    if (kind == Schema.Type.FLOAT && type == FLOAT) {
      return Optional.of((row, index, out) -> out.writeFloat(row.getFloat(index)));
    }
    if (kind == Schema.Type.DOUBLE && type == DOUBLE) {
      return Optional.of((row, index, out) -> out.writeDouble(row.getDouble(index)));
    }
    if ((kind == Schema.Type.INT
            && (months || type == TINYINT || type == SMALLINT || type == INT || type == DATE))
        || (kind == Schema.Type.LONG
            && (type == BIGINT || (type instanceof IntervalType && !months)))) {
      return Optional.of((row, index, out) -> out.writeLong(row.getLong(index)));
    }
    long unit = AvroSchemas.microsPerUnit(schema);
    String logical = AvroSchemas.logicalName(schema);
    if (kind == Schema.Type.LONG
        && unit > 0
        && ((type == TIMESTAMP && !logical.startsWith("local"))
            || (type == TIMESTAMP_NTZ && !logical.startsWith("timestamp")))) {
      return Optional.of(
          (row, index, out) -> out.writeLong(Math.floorDiv(row.getLong(index), unit)));
    }
    Bytes bytes = new Bytes();
    if ((kind == Schema.Type.STRING && type == STRING)
        || (kind == Schema.Type.BYTES && type == BINARY)) {
      return Optional.of((row, index, out) -> writeSized(row.getBytes(index, bytes), out));
    }
    if (kind == Schema.Type.FIXED && type == BINARY) {
      return Optional.of(fixed(schema.getFixedSize(), path));
    }
    if (kind == Schema.Type.ENUM && type == STRING) {
      return Optional.of(symbol(schema, path));
    }
    if (type instanceof DecimalType decimal
        && LogicalTypes.decimal(decimal.precision(), decimal.scale())
            .equals(schema.getLogicalType())) {
      return Optional.of(decimal(kind == Schema.Type.FIXED ? schema.getFixedSize() : -1));
    }
    return Optional.empty();
  }

  static void writeSized(Bytes bytes, Encoder out) throws IOException {
    out.writeBytes(bytes.array(), bytes.offset(), bytes.length());
  }

  private static FieldWriter fixed(int size, String path) {
    Bytes bytes = new Bytes();
    return (row, index, out) -> {
      if (row.getBytes(index, bytes).length() != size) {
        throw new MillraceException(
            "AVRO_CANNOT_WRITE_VALUE",
            "`%s` has %d bytes, but its Avro type is fixed at %d."
                .formatted(path, bytes.length(), size));
      }
      out.writeFixed(bytes.array(), bytes.offset(), size);
    };
  }

  private static FieldWriter symbol(Schema schema, String path) {
    Bytes[] symbols = schema.getEnumSymbols().stream().map(Bytes::utf8).toArray(Bytes[]::new);
    Bytes text = new Bytes();
    return (row, index, out) -> {
      row.getBytes(index, text);
      for (int i = 0; i < symbols.length; i++) {
        if (symbols[i].contentEquals(text)) {
          out.writeEnum(i);
          return;
        }
      }
      throw new MillraceException(
          "AVRO_CANNOT_WRITE_VALUE",
          "`%s` is none of the symbols of its Avro enum: %s."
              .formatted(path, schema.getEnumSymbols()));
    };
  }

  /** Big-endian two's complement: in the fewest bytes if the size is negative. */
  private static FieldWriter decimal(int fixedSize) {
    Decimal value = new Decimal();
    byte[] digits = new byte[Math.max(fixedSize, 2 * Long.BYTES)];
    return (row, index, out) -> {
      row.getDecimal(index, 0, value);
      Arrays.fill(digits, (byte) (value.signum() < 0 ? -1 : 0));
      int size;
      if (value.isCompact()) {
        long unscaled = value.unscaledLong();
        size =
            (Long.SIZE - Long.numberOfLeadingZeros(unscaled < 0 ? ~unscaled : unscaled)) / Byte.SIZE
                + 1;
        for (int i = 0; i < size; i++) {
          digits[digits.length - 1 - i] = (byte) (unscaled >> (i * Byte.SIZE));
        }
      } else {
        byte[] wide = value.unscaledValue().toByteArray();
        size = wide.length;
        System.arraycopy(wide, 0, digits, digits.length - size, size);
      }
      if (fixedSize < 0) {
        out.writeBytes(digits, digits.length - size, size);
      } else {
        out.writeFixed(digits, digits.length - fixedSize, fixedSize);
      }
    };
  }
}
