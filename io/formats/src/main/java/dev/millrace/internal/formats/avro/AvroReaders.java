package dev.millrace.internal.formats.avro;

import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Resolver;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/** Turns Avro's resolution of a writer's schema against a reader's into readers that fill rows. */
final class AvroReaders {
  private AvroReaders() {}

  /** Fields that the type lacks are skipped, and fields that only the type has stay NULL. */
  static AvroReader of(Schema writer, Schema reader, DataType type) throws BadAvro {
    try {
      return of(
          Resolver.resolve(Schema.applyAliases(writer, reader), reader), type, reader.getName());
    } catch (IOException | RuntimeException unfit) {
      throw new BadAvro(
          unfit instanceof MillraceException known
              ? "its schema does not fit: " + known.getDetail().replaceFirst("\\.$", "")
              : BadAvro.problem(unfit));
    }
  }

  private static AvroReader of(Resolver.Action action, DataType type, String path)
      throws IOException {
    if (action instanceof Resolver.ErrorAction) {
      // Only a record that takes this branch of a union is at fault.
      String problem =
          "its schema cannot be read as the reader's at `%s`: %s".formatted(path, action);
      return (in, out, index) -> {
        throw new BadAvro(problem);
      };
    }
    if (type == VOID || action.writer.getType() == Schema.Type.NULL) {
      return skipping(action.writer);
    }
    if (action instanceof Resolver.WriterUnion union) {
      AvroReader[] branches = new AvroReader[union.actions.length];
      for (int i = 0; i < branches.length; i++) {
        branches[i] =
            union.unionEquiv
                ? branch(union.reader, i, union.actions[i], type, path)
                : of(union.actions[i], type, path);
      }
      return (in, out, index) -> branches[in.choice(branches.length)].read(in, out, index);
    }
    if (action instanceof Resolver.ReaderUnion union) {
      return branch(union.reader, union.firstMatch, union.actualAction, type, path);
    }
    if (action instanceof Resolver.RecordAdjust record && type instanceof StructType struct) {
      return record(record, struct, path);
    }
    if (action instanceof Resolver.Container items) {
      boolean isMap = action.writer.getType() == Schema.Type.MAP;
      if (!isMap && type instanceof ArrayType array) {
        return container(of(items.elementAction, array.element(), path), false);
      }
      if (isMap && type instanceof MapType map && map.key() == STRING) {
        return container(of(items.elementAction, map.value(), path), true);
      }
    }
    return ScalarReaders.of(action, type)
        .orElseThrow(() -> AvroSchemas.mismatch(path, action.writer, type));
  }

  private static AvroReader skipping(Schema writer) {
    return (in, out, index) -> in.skipValue(writer, 0);
  }

  private static AvroReader branch(
      Schema union, int number, Resolver.Action action, DataType type, String path)
      throws IOException {
    List<Schema> branches = AvroSchemas.branches(union);
    int member = branches.indexOf(union.getTypes().get(number));
    if (member < 0 || AvroSchemas.soleBranch(union).isPresent()) {
      return of(action, type, path);
    }
    if (!(type instanceof StructType struct) || struct.size() != branches.size()) {
      throw AvroSchemas.mismatch(path, union, type);
    }
    return struct(
        struct.size(),
        new AvroReader[] {of(action, struct.type(member), path)},
        new int[] {member});
  }

  private static AvroReader record(Resolver.RecordAdjust record, StructType type, String path)
      throws IOException {
    int count = record.fieldActions.length + record.readerOrder.length - record.firstDefault;
    AvroReader[] readers = new AvroReader[count];
    int[] positions = new int[count];
    int nextField = 0;
    for (int i = 0; i < count; i++) {
      Resolver.Action written = i < record.fieldActions.length ? record.fieldActions[i] : null;
      if (written instanceof Resolver.Skip) {
        readers[i] = skipping(written.writer);
        continue;
      }
      Schema.Field field = record.readerOrder[nextField++];
      int position = AvroSchemas.position(type, field.name());
      // A column that another field names exactly is that field's.
      boolean wanted =
          position >= 0
              && (type.name(position).equals(field.name())
                  || record.reader.getField(type.name(position)) == null);
      DataType target = wanted ? type.type(position) : VOID;
      positions[i] = position;
      readers[i] =
          written != null
              ? of(written, target, path + "." + field.name())
              : constant(field.schema(), record.defaults[i - record.fieldActions.length], target);
    }
    return struct(type.size(), readers, positions);
  }

  /** A field's default, converted as if it had been written. */
  private static AvroReader constant(Schema schema, @Nullable Object value, DataType type)
      throws IOException {
    if (type == VOID || value == null) {
      return (in, out, index) -> {};
    }
    ByteArrayOutputStream encoded = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(value, EncoderFactory.get().directBinaryEncoder(encoded, null));
    RowWriter holder = new RowWriter().start(1);
    of(schema, schema, type)
        .read(new AvroInput().wrap(Bytes.of(encoded.toByteArray()), 0), holder, 0);
    Row constant = holder.finish();
    return (in, out, index) -> out.copy(index, constant, 0);
  }

  private static AvroReader struct(int size, AvroReader[] readers, int[] positions) {
    RowWriter fields = new RowWriter();
    return (in, out, index) -> {
      fields.start(size);
      for (int i = 0; i < readers.length; i++) {
        readers[i].read(in, fields, positions[i]);
      }
      out.setRow(index, fields.finish());
    };
  }

  private static AvroReader container(AvroReader item, boolean keyed) {
    RowWriter items = new RowWriter();
    return (in, out, index) -> {
      items.start(0);
      for (long count = in.items(); count > 0; count = count > 1 ? count - 1 : in.items()) {
        if (keyed) {
          items.setBytes(items.add(), in.sized());
        }
        item.read(in, items, items.add());
      }
      out.setRow(index, items.finish());
    };
  }
}
