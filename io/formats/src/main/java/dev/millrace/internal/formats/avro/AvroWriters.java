package dev.millrace.internal.formats.avro;

import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;

/** Writers of SQL values in an Avro schema. As in Spark, types must match without a cast. */
final class AvroWriters {
  private AvroWriters() {}

  /** Writes one field of a row. One thread uses it. */
  interface FieldWriter {
    void write(Row row, int index, Encoder out) throws IOException;
  }

  static FieldWriter of(Schema schema, DataType type, String path) {
    int nullBranch = nullBranch(schema);
    FieldWriter present =
        type == VOID
            ? (row, index, out) -> {}
            : schema.isUnion() ? union(schema, type, path) : plain(schema, type, path);
    return (row, index, out) -> {
      if (!row.isNull(index)) {
        present.write(row, index, out);
      } else if (nullBranch >= 0) {
        out.writeIndex(nullBranch);
      } else if (schema.getType() != Schema.Type.NULL) {
        throw new MillraceException(
            "AVRO_CANNOT_WRITE_NULL_FIELD",
            "`%s` is NULL, which its Avro type does not allow. Use coalesce, or make the type a union with null."
                .formatted(path));
      }
    };
  }

  private static int nullBranch(Schema schema) {
    return schema.isUnion() ? requireNonNullElse(schema.getIndexNamed("null"), -1) : -1;
  }

  private static FieldWriter branch(Schema union, Schema branch, DataType type, String path) {
    FieldWriter value = of(branch, type, path);
    int number = requireNonNullElse(union.getIndexNamed(branch.getFullName()), 0);
    return (row, index, out) -> {
      out.writeIndex(number);
      value.write(row, index, out);
    };
  }

  private static FieldWriter union(Schema union, DataType type, String path) {
    Optional<Schema> sole = AvroSchemas.soleBranch(union);
    if (sole.isPresent()) {
      return branch(union, sole.get(), type, path);
    }
    List<Schema> branches = AvroSchemas.branches(union);
    if (!(type instanceof StructType struct) || struct.size() != branches.size()) {
      throw AvroSchemas.mismatch(path, union, type);
    }
    FieldWriter[] members =
        IntStream.range(0, struct.size())
            .mapToObj(
                i -> branch(union, branches.get(i), struct.type(i), path + "." + struct.name(i)))
            .toArray(FieldWriter[]::new);
    FieldWriter none = of(union, VOID, path);
    Row value = new Row();
    return (row, index, out) -> {
      row.getRow(index, value);
      for (int i = 0; i < members.length; i++) {
        if (!value.isNull(i)) {
          members[i].write(value, i, out);
          return;
        }
      }
      none.write(value, 0, out);
    };
  }

  private static FieldWriter plain(Schema schema, DataType type, String path) {
    Schema.Type kind = schema.getType();
    if (kind == Schema.Type.RECORD && type instanceof StructType struct) {
      return record(schema, struct, path);
    }
    if (kind == Schema.Type.ARRAY && type instanceof ArrayType array) {
      return container(of(schema.getElementType(), array.element(), path), false);
    }
    if (kind == Schema.Type.MAP && type instanceof MapType map && map.key() == STRING) {
      return container(of(schema.getValueType(), map.value(), path), true);
    }
    return ScalarWriters.of(schema, type, path)
        .orElseThrow(() -> AvroSchemas.mismatch(path, schema, type));
  }

  private static FieldWriter record(Schema schema, StructType type, String path) {
    int[] positions =
        schema.getFields().stream()
            .mapToInt(field -> AvroSchemas.position(type, field.name()))
            .toArray();
    Set<Integer> used = IntStream.of(positions).boxed().collect(Collectors.toSet());
    for (int i = 0; i < type.size(); i++) {
      if (!used.contains(i)) {
        throw new AnalysisException(
            "AVRO_INCOMPATIBLE_TYPE",
            "The Avro record `%s` has no field for `%s.%s`. Leave it out, or add it to the schema."
                .formatted(schema.getName(), path, type.name(i)));
      }
    }
    FieldWriter[] fields = new FieldWriter[positions.length];
    for (Schema.Field field : schema.getFields()) {
      int position = positions[field.pos()];
      if (position < 0 && !field.schema().isNullable()) {
        throw new AnalysisException(
            "AVRO_INCOMPATIBLE_TYPE",
            "`%s` has no field `%s`, which the Avro record `%s` requires. Add it."
                .formatted(path, field.name(), schema.getName()));
      }
      fields[field.pos()] =
          of(field.schema(), position < 0 ? VOID : type.type(position), path + "." + field.name());
    }
    Row absent = new RowWriter().start(1).finish();
    Row value = new Row();
    return (row, index, out) -> {
      row.getRow(index, value);
      for (int i = 0; i < fields.length; i++) {
        fields[i].write(positions[i] < 0 ? absent : value, Math.max(0, positions[i]), out);
      }
    };
  }

  /** Arrays and maps are framed alike. */
  private static FieldWriter container(FieldWriter item, boolean keyed) {
    Row items = new Row();
    Bytes key = new Bytes();
    return (row, index, out) -> {
      int size = row.getRow(index, items).size();
      out.setItemCount(keyed ? size / 2 : size);
      for (int i = 0; i < size; i += keyed ? 2 : 1) {
        if (keyed) {
          ScalarWriters.writeSized(items.getBytes(i, key), out);
        }
        item.write(items, keyed ? i + 1 : i, out);
      }
      out.writeArrayEnd();
    };
  }
}
