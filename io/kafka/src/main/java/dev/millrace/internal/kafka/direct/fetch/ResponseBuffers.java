package dev.millrace.internal.kafka.direct.fetch;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.common.memory.MemoryPool;

/** Lends the buffers that responses are read into. One that is never given back is just garbage. */
final class ResponseBuffers implements MemoryPool {
  /** Below this, a new array costs less than tying up a large one. */
  private static final int SMALLEST_KEPT = 16 << 10;

  private static final int MOST_KEPT = 8;

  private final Deque<byte[]> free = new ArrayDeque<>();

  @Override
  public ByteBuffer tryAllocate(int size) {
    if (size < SMALLEST_KEPT) {
      return ByteBuffer.allocate(size);
    }
    byte[] array = free.pollLast();
    if (array == null || array.length < size) {
      array = new byte[Math.max(size, size + size / 4)]; // The sum may overflow.
    }
    return ByteBuffer.wrap(array, 0, size).slice();
  }

  /** Takes back the whole array that the buffer is a part of. */
  @Override
  @SuppressWarnings("ByteBufferBackingArray")
  public void release(ByteBuffer buffer) {
    if (buffer.array().length >= SMALLEST_KEPT && free.size() < MOST_KEPT) {
      free.addLast(buffer.array());
    }
  }

  @Override
  public long size() {
    return Long.MAX_VALUE;
  }

  @Override
  public long availableMemory() {
    return Long.MAX_VALUE;
  }

  @Override
  public boolean isOutOfMemory() {
    return false;
  }
}
