package dev.millrace.internal.python;

import dev.millrace.internal.expr.UserFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.io.FunctionProvider.Definition;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Schema;

/** A function that each task runs in a worker process of its own. */
final class PythonFunction implements UserFunction {
  private final Definition definition;

  PythonFunction(Definition definition) {
    this.definition = definition;
  }

  @Override
  public String name() {
    return definition.name();
  }

  @Override
  public DataType returnType() {
    return definition.returnType();
  }

  @Override
  public boolean deterministic() {
    return definition.deterministic();
  }

  @Override
  public boolean batched() {
    return true;
  }

  @Override
  public List<DataType> parameterTypes(List<DataType> given) {
    if (given.isEmpty() && definition.language().equals("pandas")) {
      throw TypeErrors.wrongArgumentCount(name(), "at least 1", 0);
    }
    return given;
  }

  @Override
  public Instance open() {
    return new Running();
  }

  private final class Running implements Instance {
    private final BufferAllocator allocator = new RootAllocator();
    private final Worker worker;

    Running() {
      // Options may be secrets, so they go through the pipe and not on the command line.
      Map<String, String> setup =
          new HashMap<>(
              Map.of(
                  "file",
                  definition.file().toString(),
                  "entry",
                  definition.entry(),
                  "language",
                  definition.language(),
                  "type",
                  returnType().sql()));
      definition.options().forEach((key, value) -> setup.put("option." + key, value));
      worker =
          Worker.start(
              definition,
              encode(StructType.EMPTY.add("result", returnType()), setup, new Row[0], 0, 0));
    }

    @Override
    public Caller bind(StructType parameters, ZoneId zone) {
      Map<String, String> metadata =
          zone.normalized() instanceof ZoneOffset offset
              ? Map.of("offset", String.valueOf(offset.getTotalSeconds()))
              : Map.of("zone", zone.getId());
      RowWriter results = new RowWriter();
      return (arguments, from, to) ->
          decode(worker.call(encode(parameters, metadata, arguments, from, to)), results);
    }

    private byte[] encode(
        StructType columns, Map<String, String> metadata, Row[] rows, int from, int to) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (VectorSchemaRoot batch =
              VectorSchemaRoot.create(new Schema(ArrowTypes.fields(columns), metadata), allocator);
          ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, bytes)) {
        for (int column = 0; column < columns.size(); column++) {
          FieldVector vector = batch.getVector(column);
          vector.setInitialCapacity(Math.max(1, to - from));
          vector.allocateNew();
          for (int i = from; i < to; i++) {
            ArrowValues.write(rows[i], column, columns.type(column), vector, i - from);
          }
        }
        batch.setRowCount(to - from);
        writer.writeBatch();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return bytes.toByteArray();
    }

    private Row decode(byte[] answer, RowWriter results) {
      try (ArrowStreamReader reader =
          new ArrowStreamReader(new ByteArrayInputStream(answer), allocator)) {
        reader.loadNextBatch();
        FieldVector vector = reader.getVectorSchemaRoot().getVector(0);
        results.start(vector.getValueCount());
        for (int i = 0; i < vector.getValueCount(); i++) {
          ArrowValues.read(vector, i, returnType(), results, i);
        }
        return results.finish();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      try (allocator) {
        worker.close();
      }
    }
  }
}
