package dev.millrace;

import dev.millrace.memory.MemorySink;
import dev.millrace.memory.MemorySource;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Flows from a memory source to a memory sink. */
final class Memory implements AutoCloseable {
  private final String name = UUID.randomUUID().toString();
  final MemorySource source = MemorySource.named(name);
  final MemorySink sink = MemorySink.named(name);

  DataFrame read(DataStreamReader reader, String schema) {
    return reader.format("memory").name("input").schema(schema).option("name", name).load();
  }

  DataStreamWriter write(DataFrame rows) {
    return rows.writeStream().format("memory").option("name", name);
  }

  void createSink(Pipeline pipeline, String sinkName) {
    pipeline.createSink(sinkName, "memory", Map.of("name", name));
  }

  /** The rows, as text, that a run over what the source holds now adds to the sink. */
  List<String> run(DataStreamWriter writer) throws InterruptedException {
    int before = sink.rows().size();
    writer.trigger(Trigger.availableNow()).start().awaitTermination();
    return rows().subList(before, sink.rows().size());
  }

  List<String> run(DataFrame rows) throws InterruptedException {
    return run(write(rows));
  }

  List<String> rows() {
    return sink.rows().stream().map(Object::toString).toList();
  }

  @Override
  public void close() {
    source.close();
    sink.close();
  }
}
