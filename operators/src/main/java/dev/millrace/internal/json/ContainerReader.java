package dev.millrace.internal.json;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a struct, an array or a map. As in Spark, a field that does not fit its type is NULL, while
 * an element or a map's value that does not fit makes the whole array or map a mismatch.
 */
abstract class ContainerReader implements Conversion {
  final JsonScanner scanner;
  final RowWriter members = new RowWriter();

  private ContainerReader(ReadContext context) {
    scanner = context.scanner;
  }

  static ContainerReader of(ReadContext context, DataType type, String path) {
    if (type instanceof ArrayType array) {
      return new OfArray(context, array, path);
    }
    return type instanceof MapType map
        ? new OfMap(context, map, path)
        : new OfStruct(context, (StructType) type, path, null);
  }

  /** For a whole record, whose corrupt-record column is never read from the text. */
  static ContainerReader ofRecord(ReadContext context, StructType type) {
    return new OfStruct(context, type, "$", context.options.corruptColumn());
  }

  /** The container that the token opened, valid until the next call; null for a mismatch. */
  abstract @Nullable Row read(JsonToken token);

  @Override
  public final boolean convert(JsonToken token, RowWriter row, int index) {
    Row container = read(token);
    if (container != null) {
      row.setRow(index, container);
    }
    return container != null;
  }

  private static final class OfStruct extends ContainerReader {
    private final ValueReader[] fields;
    private final MemberNames names;
    private final PlainMembers plain;

    OfStruct(ReadContext context, StructType type, String path, @Nullable String unread) {
      super(context);
      fields = new ValueReader[type.size()];
      Map<String, Integer> indexes = new HashMap<>();
      for (int i = 0; i < fields.length; i++) {
        fields[i] = new ValueReader(context, type.type(i), path + "." + type.name(i));
        indexes.put(type.name(i), i);
      }
      indexes.remove(unread);
      names = new MemberNames(indexes);
      plain = new PlainMembers(scanner, type, members);
    }

    @Override
    @Nullable Row read(JsonToken token) {
      if (token != JsonToken.OBJECT) {
        return null;
      }
      members.start(fields.length);
      MemberName name = plain.readAfter(names.objectStart());
      while (scanner.hasMember()) {
        name = names.next(scanner, name);
        if (name.field == MemberName.UNWANTED) {
          scanner.skipValue();
        } else {
          fields[name.field].read(members, name.field);
        }
        name = plain.readAfter(name);
      }
      return members.finish();
    }
  }

  private static final class OfArray extends ContainerReader {
    private final ValueReader elements;

    OfArray(ReadContext context, ArrayType type, String path) {
      super(context);
      elements = new ValueReader(context, type.element(), path + "[*]");
    }

    @Override
    @Nullable Row read(JsonToken token) {
      if (token != JsonToken.ARRAY) {
        return null;
      }
      members.start(0);
      while (scanner.hasElement()) {
        if (!elements.read(members, members.add())) {
          return null;
        }
      }
      return members.finish();
    }
  }

  private static final class OfMap extends ContainerReader {
    private final ValueReader values;

    OfMap(ReadContext context, MapType type, String path) {
      super(context);
      if (type.key() != AtomicType.STRING) {
        throw new AnalysisException(
            "DATATYPE_MISMATCH.INVALID_JSON_MAP_KEY_TYPE",
            "The keys of a JSON object are strings, but the schema has %s at `%s`. Use STRING keys."
                .formatted(type.sql(), path));
      }
      values = new ValueReader(context, type.value(), path + ".*");
    }

    @Override
    @Nullable Row read(JsonToken token) {
      if (token != JsonToken.OBJECT) {
        return null;
      }
      members.start(0);
      while (scanner.hasMember()) {
        scanner.nextName();
        members.setBytes(members.add(), scanner.text());
        if (!values.read(members, members.add())) {
          return null;
        }
      }
      return members.finish();
    }
  }
}
