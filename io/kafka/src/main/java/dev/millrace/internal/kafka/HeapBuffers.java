package dev.millrace.internal.kafka;

import dev.millrace.internal.bytes.Bytes;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Views of the buffers in which kafka-clients hands over keys and values. */
public final class HeapBuffers {
  private HeapBuffers() {}

  /** Points {@code into} at what remains of the buffer, and returns it; null for null. */
  public static @Nullable Bytes view(@Nullable ByteBuffer buffer, Bytes into) {
    return buffer == null
        ? null
        : into.wrap(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
  }
}
