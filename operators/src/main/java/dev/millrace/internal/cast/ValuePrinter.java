package dev.millrace.internal.cast;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Decimal;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.text.NumberPrinter;
import dev.millrace.internal.time.DateTimePrinter;
import dev.millrace.internal.time.Intervals;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;

/** Prints values of one type as CAST to STRING does. Each thread needs its own. */
public interface ValuePrinter {
  void append(Value value, BytesBuilder out);

  static ValuePrinter of(DataType type, Zone zone) {
    if (type instanceof DecimalType decimal) {
      Decimal digits = new Decimal();
      return (value, out) ->
          NumberPrinter.appendDecimal(out, value.getDecimal(decimal.scale(), digits));
    }
    if (type instanceof IntervalType interval) {
      return (value, out) -> Intervals.append(out, value.getLong(), interval);
    }
    if (!(type instanceof AtomicType atomic)) {
      return container(type, zone);
    }
    return switch (atomic) {
      case VOID -> (value, out) -> out.appendAscii("null");
      case BOOLEAN -> (value, out) -> out.appendAscii(value.getBoolean() ? "true" : "false");
      case TINYINT, SMALLINT, INT, BIGINT ->
          (value, out) -> NumberPrinter.appendLong(out, value.getLong());
      case FLOAT -> (value, out) -> NumberPrinter.appendFloat(out, value.getFloat());
      case DOUBLE -> (value, out) -> NumberPrinter.appendDouble(out, value.getDouble());
      case STRING, BINARY -> (value, out) -> out.append(value.getBytes());
      case DATE -> (value, out) -> DateTimePrinter.appendDate(out, value.getInt());
      case TIMESTAMP -> (value, out) -> DateTimePrinter.appendTimestamp(out, value.getLong(), zone);
      case TIMESTAMP_NTZ ->
          (value, out) -> DateTimePrinter.appendTimestamp(out, value.getLong(), Zone.UTC);
    };
  }

  private static ValuePrinter container(DataType type, Zone zone) {
    ValuePrinter[] printers =
        type.memberTypes().stream().map(member -> of(member, zone)).toArray(ValuePrinter[]::new);
    boolean isArray = type instanceof ArrayType;
    boolean isMap = type instanceof MapType;
    Row members = new Row();
    Value member = new Value();
    return (value, out) -> {
      value.getRow(members);
      out.append(isArray ? '[' : '{');
      for (int i = 0; i < members.size(); i++) {
        if (i > 0) {
          out.appendAscii(isMap && i % 2 == 1 ? " -> " : ", ");
        }
        if (members.get(i, member) == null) {
          out.appendAscii("null");
        } else {
          printers[i % printers.length].append(member, out);
        }
      }
      out.append(isArray ? ']' : '}');
    };
  }
}
