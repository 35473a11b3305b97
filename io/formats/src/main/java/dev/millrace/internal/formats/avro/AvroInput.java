package dev.millrace.internal.formats.avro;

import dev.millrace.internal.bytes.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Avro's decoder over bytes in memory. The library's own readers allocate whatever a length claims,
 * so lengths and counts are read here, and checked against the bytes that there are.
 */
final class AvroInput extends InputStream {
  static final int MAX_DEPTH = 200;

  /** An item takes at least a byte, unless it is a null or an empty record. */
  private static final int MAX_EMPTY_ITEMS = 1 << 16;

  final BinaryDecoder decoder = DecoderFactory.get().directBinaryDecoder(this, null);
  private final Bytes all = new Bytes();
  private final Bytes part = new Bytes();
  private int position;
  private long itemsLeft;

  AvroInput wrap(Bytes bytes, int from) {
    all.wrap(bytes);
    position = from;
    itemsLeft = (long) bytes.length() + MAX_EMPTY_ITEMS;
    return this;
  }

  int position() {
    return position;
  }

  @Override
  public int available() {
    return all.length() - position;
  }

  @Override
  public int read() {
    return position < all.length() ? Byte.toUnsignedInt(all.byteAt(position++)) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    int count = Math.min(length, available());
    System.arraycopy(all.array(), all.offset() + position, into, offset, count);
    position += count;
    return count == 0 && length > 0 ? -1 : count;
  }

  /** A string or a run of bytes, valid until the next. */
  Bytes sized() throws IOException {
    return fixed(decoder.readLong());
  }

  Bytes fixed(long length) throws IOException {
    if (length < 0) {
      throw new BadAvro("a length is negative");
    }
    if (length > available()) {
      throw new EOFException();
    }
    part.slice(all, position, (int) length);
    position += (int) length;
    return part;
  }

  /** The branch of a union or the symbol of an enum. */
  int choice(int count) throws IOException {
    int index = decoder.readInt();
    if (index < 0 || index >= count) {
      throw new BadAvro("it picks number %d of a union or an enum of %d".formatted(index, count));
    }
    return index;
  }

  /** The items in the next block of an array or a map; zero at its end. */
  long items() throws IOException {
    long count = decoder.readLong();
    if (count < 0) {
      decoder.readLong(); // The block's size in bytes.
      count = -count;
    }
    return claim(count);
  }

  long claim(long items) throws BadAvro {
    if (items < 0 || items > itemsLeft) {
      throw new BadAvro("it claims %d items, more than it can hold".formatted(items));
    }
    itemsLeft -= items;
    return items;
  }

  void skipValue(Schema schema, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new BadAvro("it is nested more than %d deep".formatted(MAX_DEPTH));
    }
    switch (schema.getType()) {
      case NULL -> {}
      case BOOLEAN -> fixed(1);
      case INT, LONG, ENUM -> decoder.readLong();
      case FLOAT -> fixed(Float.BYTES);
      case DOUBLE -> fixed(Double.BYTES);
      case STRING, BYTES -> sized();
      case FIXED -> fixed(schema.getFixedSize());
      case UNION -> skipValue(schema.getTypes().get(choice(schema.getTypes().size())), depth);
      case RECORD -> {
        for (int i = 0; i < schema.getFields().size(); i++) {
          skipValue(schema.getFields().get(i).schema(), depth + 1);
        }
      }
      case ARRAY, MAP -> {
        boolean map = schema.getType() == Schema.Type.MAP;
        for (long count = items(); count > 0; count = count > 1 ? count - 1 : items()) {
          if (map) {
            sized();
          }
          skipValue(map ? schema.getValueType() : schema.getElementType(), depth + 1);
        }
      }
    }
  }
}
