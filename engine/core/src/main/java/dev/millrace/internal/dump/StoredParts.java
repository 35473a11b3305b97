package dev.millrace.internal.dump;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.aggregate.Part;
import dev.millrace.internal.aggregate.Shelf;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Shows the parts of a cell under their aggregates' names, with those that grow put together. */
final class StoredParts {
  private final StructType schema;
  private final List<Part.Keeping> keeping;

  StoredParts(StructType schema, List<Part.Keeping> keeping) {
    this.schema = schema;
    this.keeping = keeping;
  }

  /** For parts that are all in the row itself. */
  StoredParts(StructType schema) {
    this(schema, Collections.nCopies(schema.size(), Part.Keeping.INLINE));
  }

  Line show(Bytes cell, Bytes stored, Map<Bytes, Bytes> elements) {
    Row parts = new Row().wrap(stored);
    Line aggregates = new Line();
    int end = 0;
    while (end < schema.size()) {
      int first = end;
      String name = schema.name(first);
      while (end < schema.size() && schema.name(end).equals(name)) {
        end++;
      }
      Line target = end - first == 1 ? aggregates : new Line();
      for (int i = first; i < end; i++) {
        int part = i;
        add(
            target,
            end - first == 1 ? name : "part" + (i - first + 1),
            parts,
            i,
            number ->
                new Row().wrap(requireNonNull(elements.get(Shelf.chunkKey(part, cell, number)))));
      }
      if (end - first > 1) {
        aggregates.struct(name, target);
      }
    }
    return aggregates;
  }

  private Line add(Line line, String name, Row parts, int index, IntFunction<Row> chunks) {
    DataType type = schema.type(index);
    if (parts.isNull(index)) {
      return line.value(name, type, null);
    }
    return switch (keeping.get(index)) {
      case INLINE -> line.copy(name, type, parts, index);
      case LIST -> line.encoded(name, type, list(parts.getLong(index), chunks));
      case DISTINCT ->
          line.struct(name, distinct((StructType) type, parts.getRow(index, new Row()), chunks));
      case TIERS ->
          line.encoded(name, new ArrayType(type), tiers(parts.getRow(index, new Row()), chunks));
    };
  }

  private static Bytes list(long handle, IntFunction<Row> chunks) {
    RowWriter whole = new RowWriter().start(0);
    for (int number = 0; number < (int) (handle >>> Integer.SIZE); number++) {
      whole.addAll(chunks.apply(number));
    }
    return whole.finish().bytes();
  }

  /** A member is its arguments, followed by as many parts as the summary has. */
  private static Line distinct(StructType type, Row handle, IntFunction<Row> chunks) {
    StructType summary = (StructType) type.type(0);
    List<DataType> member = ((ArrayType) type.type(1)).element().memberTypes();
    List<DataType> arguments = member.subList(0, member.size() - summary.size());
    Row members = new Row().wrap(list(handle.getLong(1), chunks));
    RowWriter values = new RowWriter().start(0);
    int[] positions = IntStream.range(0, arguments.size()).toArray();
    for (int i = 0; i < members.size(); i++) {
      Row each = members.getRow(i, new Row());
      if (arguments.size() == 1) {
        values.copy(values.add(), each, 0);
      } else {
        values.setRow(values.add(), new RowWriter().start(0).addAll(each, positions).finish());
      }
    }
    DataType element =
        arguments.size() == 1
            ? arguments.get(0)
            : StructType.of(
                IntStream.of(positions).mapToObj(at -> "col" + (at + 1)).toList(), arguments);
    return new Line().encoded("distinct", new ArrayType(element), values.finish().bytes());
  }

  private static Bytes tiers(Row handle, IntFunction<Row> chunks) {
    RowWriter pieces = new RowWriter().start(1).copy(0, handle, 0);
    for (int tier = 0; tier < handle.getInt(1); tier++) {
      pieces.copy(pieces.add(), chunks.apply(tier), 0);
    }
    return pieces.finish().bytes();
  }
}
