package dev.millrace.internal.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** Copies values between rows and the vectors of {@link ArrowTypes}. */
final class ArrowValues {
  private ArrowValues() {}

  /** The vector's positions must be written in rising order. They start as NULL. */
  static void write(Row row, int field, DataType type, FieldVector vector, int at) {
    if (row.isNull(field)) {
      return;
    }
    if (vector instanceof BaseIntVector whole) {
      whole.setWithPossibleTruncate(at, row.getLong(field));
    } else if (vector instanceof Float8Vector doubles) {
      doubles.setSafe(at, row.getDouble(field));
    } else if (vector instanceof Float4Vector floats) {
      floats.setSafe(at, row.getFloat(field));
    } else if (vector instanceof BitVector bits) {
      bits.setSafe(at, row.getBoolean(field) ? 1 : 0);
    } else if (vector instanceof VarCharVector strings) {
      // Arrow needs valid UTF-8, which a STRING need not be.
      strings.setSafe(at, row.getBytes(field, new Bytes()).toString().getBytes(UTF_8));
    } else if (vector instanceof VarBinaryVector binaries) {
      binaries.setSafe(at, row.getBytes(field, new Bytes()).toArray());
    } else if (vector instanceof DateDayVector dates) {
      dates.setSafe(at, row.getInt(field));
    } else if (vector instanceof TimeStampVector times) {
      times.setSafe(at, row.getLong(field));
    } else if (vector instanceof DurationVector lengths) {
      lengths.setSafe(at, row.getLong(field));
    } else if (vector instanceof DecimalVector decimals) {
      decimals.setSafe(
          at, row.getDecimal(field, decimals.getScale(), new Decimal()).toBigDecimal());
    } else {
      writeNested(row.getRow(field, new Row()), type, vector, at);
    }
  }

  private static void writeNested(Row members, DataType type, FieldVector vector, int at) {
    if (type instanceof StructType struct) {
      ((StructVector) vector).setIndexDefined(at);
      List<FieldVector> children = vector.getChildrenFromFields();
      for (int i = 0; i < struct.size(); i++) {
        write(members, i, struct.type(i), children.get(i), at);
      }
      return;
    }
    ListVector list = (ListVector) vector;
    int start = list.startNewValue(at);
    if (type instanceof MapType map) {
      StructVector entries = (StructVector) list.getDataVector();
      List<FieldVector> children = entries.getChildrenFromFields();
      for (int i = 0; i < members.size(); i++) {
        entries.setIndexDefined(start + i / 2);
        write(members, i, i % 2 == 0 ? map.key() : map.value(), children.get(i % 2), start + i / 2);
      }
      list.endValue(at, members.size() / 2);
    } else {
      for (int i = 0; i < members.size(); i++) {
        write(members, i, ((ArrayType) type).element(), list.getDataVector(), start + i);
      }
      list.endValue(at, members.size());
    }
  }

  static void read(FieldVector vector, int at, DataType type, RowWriter row, int field) {
    if (vector.isNull(at)) {
      return;
    }
    if (vector instanceof BaseIntVector whole) {
      row.setLong(field, whole.getValueAsLong(at));
    } else if (vector instanceof Float8Vector doubles) {
      row.setDouble(field, doubles.get(at));
    } else if (vector instanceof Float4Vector floats) {
      row.setFloat(field, floats.get(at));
    } else if (vector instanceof BitVector bits) {
      row.setBoolean(field, bits.get(at) != 0);
    } else if (vector instanceof BaseVariableWidthVector bytes) {
      row.setBytes(field, Bytes.of(bytes.get(at)));
    } else if (vector instanceof DateDayVector dates) {
      row.setInt(field, dates.get(at));
    } else if (vector instanceof TimeStampVector times) {
      row.setLong(field, times.get(at));
    } else if (vector instanceof DurationVector lengths) {
      row.setLong(field, DurationVector.get(lengths.getDataBuffer(), at));
    } else if (vector instanceof DecimalVector decimals) {
      row.setDecimal(field, new Decimal().set(decimals.getObject(at)));
    } else {
      row.setRow(field, readNested(vector, at, type));
    }
  }

  private static Row readNested(FieldVector vector, int at, DataType type) {
    RowWriter members = new RowWriter().start(0);
    if (type instanceof StructType struct) {
      List<FieldVector> children = vector.getChildrenFromFields();
      for (int i = 0; i < struct.size(); i++) {
        read(children.get(i), at, struct.type(i), members, members.add());
      }
      return members.finish();
    }
    ListVector list = (ListVector) vector;
    for (int i = list.getElementStartIndex(at); i < list.getElementEndIndex(at); i++) {
      if (type instanceof MapType map) {
        List<FieldVector> children = list.getDataVector().getChildrenFromFields();
        read(children.get(0), i, map.key(), members, members.add());
        read(children.get(1), i, map.value(), members, members.add());
      } else {
        read(list.getDataVector(), i, ((ArrayType) type).element(), members, members.add());
      }
    }
    return members.finish();
  }
}
