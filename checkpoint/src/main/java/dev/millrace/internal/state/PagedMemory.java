package dev.millrace.internal.state;

import java.util.Arrays;
import java.util.Objects;
import org.agrona.BufferUtil;
import org.agrona.UnsafeApi;

/**
 * Memory off the heap that grows a page at a time, so nothing is copied. No item may span pages.
 */
final class PagedMemory implements AutoCloseable {
  private static final int PAGE_BITS = 16;
  private static final int PAGE_BYTES = 1 << PAGE_BITS;
  private static final long FREED = 0;

  /**
   * Where each page starts. Not direct buffers: by default those may take no more than the heap.
   */
  private long[] pages = new long[0];

  private int pageCount;
  private int freedPages;

  /** The bytes from the address to the end of its page. */
  static int roomInPage(long address) {
    return PAGE_BYTES - within(address);
  }

  /** Makes the address usable, if it is at most one page past the end. */
  void reach(long address) {
    if (address >>> PAGE_BITS == pageCount) {
      if (pageCount == pages.length) {
        pages = Arrays.copyOf(pages, 2 * pageCount + 1);
      }
      pages[pageCount] = UnsafeApi.allocateMemory(PAGE_BYTES);
      pageCount++;
      StateMemory.add(PAGE_BYTES);
    }
  }

  long getLong(long address) {
    return UnsafeApi.getLong(locate(address, Long.BYTES));
  }

  void putLong(long address, long value) {
    UnsafeApi.putLong(locate(address, Long.BYTES), value);
  }

  int getInt(long address) {
    return UnsafeApi.getInt(locate(address, Integer.BYTES));
  }

  void putInt(long address, int value) {
    UnsafeApi.putInt(locate(address, Integer.BYTES), value);
  }

  void getBytes(long address, byte[] target, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, target.length);
    UnsafeApi.copyMemory(
        null, locate(address, length), target, BufferUtil.ARRAY_BASE_OFFSET + offset, length);
  }

  void putBytes(long address, byte[] source, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, source.length);
    UnsafeApi.copyMemory(
        source, BufferUtil.ARRAY_BASE_OFFSET + offset, null, locate(address, length), length);
  }

  /** Frees the pages that lie wholly before the address. They must not be used again. */
  void freeBefore(long address) {
    for (; freedPages < address >>> PAGE_BITS; freedPages++) {
      UnsafeApi.freeMemory(pages[freedPages]);
      pages[freedPages] = FREED;
      StateMemory.add(-PAGE_BYTES);
    }
  }

  @Override
  public void close() {
    freeBefore((long) pageCount << PAGE_BITS);
    pageCount = 0;
    freedPages = 0;
  }

  private long locate(long address, int length) {
    long page = pages[(int) (address >>> PAGE_BITS)];
    if (page == FREED || length > roomInPage(address)) {
      throw new IndexOutOfBoundsException(address);
    }
    return page + within(address);
  }

  private static int within(long address) {
    return (int) address & (PAGE_BYTES - 1);
  }
}
