package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;

/** Writes a struct, an array or a map as JSON, without allocating. Each thread needs its own. */
public final class JsonRowWriter {
  private static final int FIRST_NON_ASCII = 0x80;

  private final JsonOptions options;
  private final Container root;
  private final BytesBuilder unescaped = new BytesBuilder();

  private interface Container {
    void write(Row members, BytesBuilder out);
  }

  public JsonRowWriter(DataType type, JsonOptions options) {
    this.options = options;
    root = container(type, 0);
  }

  /** Appends one JSON value, with no line end. */
  public void write(Row value, BytesBuilder out) {
    if (options.asciiOnly()) {
      root.write(value, unescaped.clear());
      JsonStrings.escapeFrom(FIRST_NON_ASCII, unescaped.view(), out);
    } else {
      root.write(value, out);
    }
  }

  /** The level is the number of objects around the value, for indenting. */
  private Container container(DataType type, int level) {
    if (type instanceof ArrayType array) {
      return array(array, level);
    }
    return type instanceof MapType map ? map(map, level) : struct((StructType) type, level);
  }

  private ValueWriter value(DataType type, int level) {
    if (type.carrier() != Carrier.ROW) {
      return ScalarWriter.of(type, options.times());
    }
    Container container = container(type, level);
    Row nested = new Row();
    return (row, index, out) -> container.write(row.getRow(index, nested), out);
  }

  private Container struct(StructType type, int level) {
    MemberWriter[] fields = new MemberWriter[type.size()];
    for (int i = 0; i < fields.length; i++) {
      BytesBuilder prefix = new BytesBuilder().append(',').appendAscii(lineBreak(level + 1));
      JsonStrings.quote(Bytes.utf8(type.name(i)), prefix);
      prefix.appendAscii(colon());
      fields[i] = new MemberWriter(prefix.view(), type.type(i), value(type.type(i), level + 1));
    }
    boolean ignoreNulls = options.ignoreNullFields();
    String beforeClose = lineBreak(level);
    return (row, out) -> {
      int start = out.length();
      for (int i = 0; i < fields.length; i++) {
        if (!row.isNull(i)) {
          fields[i].write(row, i, out);
        } else if (!ignoreNulls) {
          fields[i].writeNull(out);
        }
      }
      close(out, start, '{', beforeClose, '}');
    };
  }

  private Container map(MapType type, int level) {
    ValueWriter keys = MapKeyWriter.of(type.key(), options.times());
    ValueWriter values = value(type.value(), level + 1);
    String comma = "," + lineBreak(level + 1);
    String colon = colon();
    String beforeClose = lineBreak(level);
    return (entries, out) -> {
      int start = out.length();
      for (int i = 0; i < entries.size(); i += 2) {
        keys.write(entries, i, out.appendAscii(comma));
        writeNullable(values, entries, i + 1, out.appendAscii(colon));
      }
      close(out, start, '{', beforeClose, '}');
    };
  }

  private Container array(ArrayType type, int level) {
    ValueWriter elements = value(type.element(), level);
    String space = options.pretty() ? " " : "";
    String comma = "," + space;
    return (array, out) -> {
      int start = out.length();
      for (int i = 0; i < array.size(); i++) {
        writeNullable(elements, array, i, out.appendAscii(comma));
      }
      close(out, start, '[', space, ']');
    };
  }

  /** Every member is written with a comma before it; the first comma becomes the bracket. */
  private void close(BytesBuilder out, int start, char open, String beforeClose, char close) {
    if (out.length() == start) {
      out.append(open).appendAscii(options.pretty() ? " " : "");
    } else {
      out.appendAscii(beforeClose).array()[start] = (byte) open;
    }
    out.append(close);
  }

  static void writeNullable(ValueWriter writer, Row row, int index, BytesBuilder out) {
    if (row.isNull(index)) {
      out.appendAscii("null");
    } else {
      writer.write(row, index, out);
    }
  }

  private String lineBreak(int level) {
    return options.pretty() ? "\n" + "  ".repeat(level) : "";
  }

  private String colon() {
    return options.pretty() ? " : " : ":";
  }
}
