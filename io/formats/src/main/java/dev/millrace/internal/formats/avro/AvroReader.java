package dev.millrace.internal.formats.avro;

import dev.millrace.internal.row.RowWriter;
import java.io.IOException;

/** Reads one value into a field that is NULL so far. One thread uses it. */
interface AvroReader {
  void read(AvroInput in, RowWriter out, int index) throws IOException;
}
