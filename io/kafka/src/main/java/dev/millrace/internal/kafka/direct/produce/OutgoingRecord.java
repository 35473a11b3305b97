package dev.millrace.internal.kafka.direct.produce;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import org.jspecify.annotations.Nullable;

/** The record that is being written, as views of its parts. It is filled anew for each row. */
public final class OutgoingRecord {
  private static final Bytes NO_HEADERS = Bytes.of(new byte[] {0});

  private final BytesBuilder encodedHeaders = new BytesBuilder();

  @Nullable Bytes key;
  @Nullable Bytes value;

  /** As they stand in a batch: their count, then each key and value. */
  Bytes headers = NO_HEADERS;

  int split;
  long offset;
  long producedMicros;

  /** Begins a record that has no headers yet. */
  @SuppressWarnings("ReferenceEquality")
  public void set(@Nullable Bytes newKey, @Nullable Bytes newValue) {
    // The views are mostly those of the last row, and storing a reference costs the collector work.
    if (key != newKey || value != newValue || headers != NO_HEADERS) {
      key = newKey;
      value = newValue;
      headers = NO_HEADERS;
    }
  }

  public void setOrigin(int newSplit, long newOffset, long newProducedMicros) {
    split = newSplit;
    offset = newOffset;
    producedMicros = newProducedMicros;
  }

  /** Must be followed by a key and a value for each header. */
  public void beginHeaders(int count) {
    encodedHeaders.clear();
    addNumber(count);
    headers = encodedHeaders.view();
  }

  public void addHeaderPart(@Nullable Bytes part) {
    addNumber(part == null ? -1 : part.length());
    if (part != null) {
      encodedHeaders.append(part);
    }
    headers = encodedHeaders.view();
  }

  public int keyAndValueBytes() {
    return (key == null ? 0 : key.length()) + (value == null ? 0 : value.length());
  }

  public int headerBytes() {
    return headers.length();
  }

  private void addNumber(int number) {
    encodedHeaders.setLength(
        Varints.put(encodedHeaders.reserve(Varints.MAX_BYTES), encodedHeaders.length(), number));
  }
}
