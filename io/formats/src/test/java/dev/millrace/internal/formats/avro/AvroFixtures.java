package dev.millrace.internal.formats.avro;

import dev.millrace.DataFrame;
import dev.millrace.DataStreamWriter;
import dev.millrace.memory.MemorySink;
import dev.millrace.streaming.StreamingQuery;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;

/** Records made by Avro's own writer, and flows that run to their end. */
final class AvroFixtures {
  static final Schema V1 = record("{'name':'id','type':'int'}");
  static final Schema V2 =
      record("{'name':'note','type':['null','string'],'default':null},{'name':'id','type':'long'}");

  private AvroFixtures() {}

  static Schema schema(String json) {
    return new Schema.Parser().parse(json.replace('\'', '"'));
  }

  static Schema record(String fields) {
    return schema("{'type':'record','name':'r','fields':[" + fields + "]}");
  }

  static GenericData.Record datum(Schema schema, Object... values) {
    GenericData.Record record = new GenericData.Record(schema);
    for (int i = 0; i < values.length; i++) {
      record.put(i, values[i]);
    }
    return record;
  }

  static byte[] encode(Schema schema, Object... values) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(datum(schema, values), EncoderFactory.get().directBinaryEncoder(out, null));
    return out.toByteArray();
  }

  static byte[] framed(int id, byte[] record) {
    return ByteBuffer.allocate(5 + record.length).put((byte) 0).putInt(id).put(record).array();
  }

  static void drain(DataStreamWriter flow) throws InterruptedException {
    StreamingQuery query = flow.start();
    try {
      query.processAllAvailable();
    } finally {
      query.stop();
    }
  }

  static List<String> run(DataFrame rows) throws InterruptedException {
    String name = UUID.randomUUID().toString();
    try (MemorySink sink = MemorySink.named(name)) {
      drain(rows.writeStream().format("memory").option("name", name));
      return sink.rows().stream().map(Object::toString).toList();
    }
  }
}
