package dev.millrace.internal.formats.avro;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.formats.registry.WireHeader;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Scratch of {@code to_avro}. */
public final class AvroEncoder {
  private final CallSchema call;
  private final AvroWriters.FieldWriter writer;
  private final RowWriter holder = new RowWriter();
  private final BytesBuilder bytes = new BytesBuilder();
  private final Encoder encoder =
      EncoderFactory.get()
          .directBinaryEncoder(
              new OutputStream() {
                @Override
                public void write(int value) {
                  bytes.append((byte) value);
                }

                @Override
                public void write(byte[] source, int offset, int length) {
                  bytes.append(source, offset, length);
                }
              },
              null);

  public AvroEncoder(CallSite site) {
    call = CallSchema.of(site);
    writer = AvroWriters.of(call.schema(), site.argumentType(0), "value");
  }

  Bytes encode(Value value) {
    bytes.clear();
    if (call.registry() != null) {
      WireHeader.append(bytes, call.id());
    }
    try {
      writer.write(holder.start(1).set(0, value).finish(), 0, encoder);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return bytes.view();
  }
}
