package dev.millrace.internal.formats.csv;

import dev.millrace.DataFrame;
import dev.millrace.DataStreamWriter;
import dev.millrace.Session;
import dev.millrace.Trigger;
import dev.millrace.memory.MemorySink;
import java.util.List;
import java.util.UUID;

/** Runs a query to its end. */
final class Queries {
  private Queries() {}

  static Session session() {
    return Session.builder()
        .config("spark.sql.session.timeZone", "UTC")
        .config("millrace.pin", "off")
        .build();
  }

  static List<String> rows(DataFrame query) throws InterruptedException {
    String name = UUID.randomUUID().toString();
    try (MemorySink sink = MemorySink.named(name)) {
      run(query.writeStream().format("memory").option("name", name));
      return sink.rows().stream().map(Object::toString).toList();
    }
  }

  static void run(DataStreamWriter writer) throws InterruptedException {
    writer.trigger(Trigger.availableNow()).start().awaitTermination();
  }
}
