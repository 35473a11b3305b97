package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.List;

/** Writes a map's key as a name. Spark prints the stored value there, so a date is a day count. */
final class MapKeyWriter {
  private MapKeyWriter() {}

  static ValueWriter of(DataType type, JsonOptions.TimeFormats times) {
    return type.carrier() == Carrier.BYTES
        ? ScalarWriter.of(type, times)
        : ScalarWriter.escaped(text(type, times));
  }

  private static ValueWriter text(DataType type, JsonOptions.TimeFormats times) {
    Bytes bytes = new Bytes();
    return switch (type.carrier()) {
      case BOOLEAN, DECIMAL -> ScalarWriter.of(type, times);
      case INT, LONG -> ScalarWriter.of(AtomicType.BIGINT, times);
      case FLOAT -> (row, i, out) -> NumberPrinter.appendFloat(out, row.getFloat(i));
      case DOUBLE -> (row, i, out) -> NumberPrinter.appendDouble(out, row.getDouble(i));
      case BYTES -> (row, i, out) -> out.append(row.getBytes(i, bytes));
      case ROW -> list(type, times);
    };
  }

  private static ValueWriter list(DataType type, JsonOptions.TimeFormats times) {
    ValueWriter[] members =
        memberTypes(type).stream().map(member -> text(member, times)).toArray(ValueWriter[]::new);
    Row nested = new Row();
    return (row, index, out) -> {
      row.getRow(index, nested);
      out.append('[');
      for (int i = 0; i < nested.size(); i++) {
        JsonRowWriter.writeNullable(
            members[i % members.length], nested, i, i == 0 ? out : out.append(','));
      }
      out.append(']');
    };
  }

  /** The types that the container's members have in turn. */
  private static List<DataType> memberTypes(DataType type) {
    if (type instanceof ArrayType array) {
      return List.of(array.element());
    }
    return type instanceof MapType map
        ? List.of(map.key(), map.value())
        : ((StructType) type).types();
  }
}
