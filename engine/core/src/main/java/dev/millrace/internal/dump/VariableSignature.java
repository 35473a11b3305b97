package dev.millrace.internal.dump;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.custom.StoredEntry;
import dev.millrace.internal.processor.Codecs;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.Set;

/** Reads the signature of a state variable, such as {@code list of (at Instant,n BIGINT)}. */
final class VariableSignature {
  /** The Java types that are stored as text. */
  private static final Set<String> TEXTS =
      Set.of("BigDecimal", "LocalDateTime", "Duration", "Character", "enum");

  /** Stands for an Instant, which has nanoseconds and is shown as text. */
  private static final DataType INSTANT = AtomicType.TIMESTAMP;

  private final String text;
  private int at;

  private VariableSignature(String text) {
    this.text = text;
  }

  /** Adds the entry's value to the line, after its key if it is in a map. */
  static void show(String signature, StoredEntry entry, Line line) {
    VariableSignature reader = new VariableSignature(signature);
    boolean map = reader.until(" ").equals("map");
    reader.skip(" of ");
    if (map) {
      add(line, "mapKey", reader.type(), entry.member());
      reader.skip(" to ");
    }
    add(line, "value", reader.type(), entry.value());
  }

  private static void add(Line line, String name, DataType type, Bytes stored) {
    RowWriter shown = new RowWriter().start(0);
    convert(type, new Row().wrap(stored), 0, shown);
    line.copy(name, shown(type), shown.finish(), 0);
  }

  private static DataType shown(DataType type) {
    return type.equals(INSTANT)
        ? AtomicType.STRING
        : type.memberTypes().isEmpty()
            ? type
            : type.withMemberTypes(
                type.memberTypes().stream().map(VariableSignature::shown).toList());
  }

  private static void convert(DataType type, Row from, int index, RowWriter into) {
    List<DataType> members = type.memberTypes();
    if (from.isNull(index) || (members.isEmpty() && !type.equals(INSTANT))) {
      into.copy(into.add(), from, index);
    } else if (type.equals(INSTANT)) {
      into.setBytes(
          into.add(), Bytes.utf8(Codecs.instant(from.getBytes(index, new Bytes())).toString()));
    } else {
      Row nested = from.getRow(index, new Row());
      RowWriter converted = new RowWriter().start(0);
      for (int i = 0; i < nested.size(); i++) {
        convert(members.get(i % members.size()), nested, i, converted);
      }
      into.setRow(into.add(), converted.finish());
    }
  }

  private DataType type() {
    if (skip("(")) {
      StructType components = StructType.EMPTY;
      while (!skip(")")) {
        String name = until(" ");
        skip(" ");
        components = components.add(name, type());
        skip(",");
      }
      return components;
    }
    if (skip("List<") || skip("Map<")) {
      DataType first = type();
      DataType whole = skip(",") ? new MapType(first, type()) : new ArrayType(first);
      skip(">");
      return whole;
    }
    String name = until(" ,)>");
    return name.equals("Instant")
        ? INSTANT
        : TEXTS.contains(name) ? AtomicType.STRING : SqlParser.dataType(name);
  }

  private boolean skip(String expected) {
    boolean found = text.startsWith(expected, at);
    at += found ? expected.length() : 0;
    return found;
  }

  private String until(String stops) {
    int start = at;
    while (at < text.length() && stops.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return text.substring(start, at);
  }
}
