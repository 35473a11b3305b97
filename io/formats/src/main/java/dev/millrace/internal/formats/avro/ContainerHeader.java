package dev.millrace.internal.formats.avro;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.file.Framing;
import dev.millrace.internal.io.file.LineScanner;
import dev.millrace.internal.io.file.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.jspecify.annotations.Nullable;

/**
 * The header of a container file. It cuts the file after each sync marker, which also finds the
 * next block after a damaged one. The header itself ends in the marker, so it is the first piece.
 */
final class ContainerHeader implements Framing {
  private static final int SYNC = DataFileConstants.SYNC_SIZE;

  /** Cuts the header off, before its marker is known. */
  static final Framing FIRST_PIECE =
      new Framing() {
        @Override
        public int measure(Bytes ahead, boolean last) {
          return length(ahead);
        }

        @Override
        public boolean isBinary() {
          return true;
        }
      };

  private final byte[] bytes;
  private final Schema schema;

  private ContainerHeader(byte[] bytes) throws IOException {
    this.bytes = bytes;
    try (DataFileStream<Object> file =
        new DataFileStream<>(new ByteArrayInputStream(bytes), new GenericDatumReader<>())) {
      schema = file.getSchema();
    } catch (RuntimeException invalid) {
      throw new BadAvro("its header is damaged (%s)".formatted(BadAvro.problem(invalid)));
    }
  }

  /** Null while the file is too short to hold one. */
  static @Nullable ContainerHeader of(TextFile file) throws IOException {
    try (LineScanner pieces = file.records(FIRST_PIECE)) {
      Bytes first = pieces.next();
      if (first == null || !pieces.isTerminated()) {
        return null;
      }
      if (!startsLikeOne(first)) {
        throw new BadAvro("it is not an Avro container file");
      }
      return new ContainerHeader(first.toArray());
    }
  }

  private static boolean startsLikeOne(Bytes piece) {
    int length = Math.min(piece.length(), DataFileConstants.MAGIC.length);
    return Arrays.equals(
        piece.array(), piece.offset(), piece.offset() + length, DataFileConstants.MAGIC, 0, length);
  }

  private static int length(Bytes ahead) {
    if (!startsLikeOne(ahead)) {
      return ahead.length();
    }
    AvroInput in = new AvroInput().wrap(ahead, 0);
    try {
      in.fixed(DataFileConstants.MAGIC.length);
      in.skipValue(Schema.createMap(Schema.create(Schema.Type.BYTES)), 0);
      in.fixed(SYNC);
      return in.position();
    } catch (IOException incomplete) {
      return UNKNOWN;
    }
  }

  Schema schema() {
    return schema;
  }

  boolean matches(Bytes piece) {
    return piece.contentEquals(Bytes.of(bytes));
  }

  @Override
  public int measure(Bytes ahead, boolean last) {
    for (int end = SYNC; end <= ahead.length(); end++) {
      if (hasMarkerBefore(ahead, end)) {
        return end;
      }
    }
    return UNKNOWN;
  }

  private boolean hasMarkerBefore(Bytes piece, int end) {
    int at = piece.offset() + end;
    return piece.byteAt(end - 1) == bytes[bytes.length - 1]
        && Arrays.equals(piece.array(), at - SYNC, at, bytes, bytes.length - SYNC, bytes.length);
  }

  @Override
  public boolean isBinary() {
    return true;
  }

  /** Points the input at a block's records, decompressed, and returns their number. */
  long open(Bytes block, AvroInput in) throws IOException {
    long count = in.wrap(block, 0).decoder.readLong();
    // The library allocates whatever size a block claims.
    if (in.decoder.readLong() != in.available() - SYNC) {
      throw new BadAvro("it is cut short or its size is wrong");
    }
    if (count == 0) {
      in.wrap(block, block.length());
      return 0;
    }
    InputStream alone =
        new SequenceInputStream(
            new ByteArrayInputStream(bytes),
            new ByteArrayInputStream(block.array(), block.offset(), block.length()));
    // Its codecs are reached only through a file.
    try (DataFileStream<Object> file = new DataFileStream<>(alone, new GenericDatumReader<>())) {
      ByteBuffer records = file.nextBlock();
      byte[] copy = new byte[records.remaining()];
      records.get(copy);
      return in.wrap(Bytes.of(copy), 0).claim(count);
    } catch (RuntimeException damaged) {
      throw new BadAvro("it cannot be decompressed (%s)".formatted(BadAvro.problem(damaged)));
    }
  }
}
