package dev.millrace.internal.state;

import java.util.ArrayList;
import java.util.List;
import org.agrona.UnsafeApi;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Memory off the heap that grows a page at a time, so nothing is copied. No item may span pages.
 */
final class PagedMemory implements AutoCloseable {
  private static final int PAGE_BITS = 16;
  private static final int PAGE_BYTES = 1 << PAGE_BITS;

  private final List<UnsafeBuffer> pages = new ArrayList<>();
  private int freedPages;

  /** The bytes from the address to the end of its page. */
  static int roomInPage(long address) {
    return PAGE_BYTES - within(address);
  }

  /** Makes the address usable, if it is at most one page past the end. */
  void reach(long address) {
    if (address >>> PAGE_BITS == pages.size()) {
      // Not a direct buffer: by default those may take no more in all than the heap.
      pages.add(new UnsafeBuffer(UnsafeApi.allocateMemory(PAGE_BYTES), PAGE_BYTES));
      StateMemory.add(PAGE_BYTES);
    }
  }

  long getLong(long address) {
    return page(address).getLong(within(address));
  }

  void putLong(long address, long value) {
    page(address).putLong(within(address), value);
  }

  int getInt(long address) {
    return page(address).getInt(within(address));
  }

  void putInt(long address, int value) {
    page(address).putInt(within(address), value);
  }

  void getBytes(long address, byte[] target, int offset, int length) {
    page(address).getBytes(within(address), target, offset, length);
  }

  void putBytes(long address, byte[] source, int offset, int length) {
    page(address).putBytes(within(address), source, offset, length);
  }

  /** Frees the pages that lie wholly before the address. They must not be used again. */
  void freeBefore(long address) {
    for (; freedPages < address >>> PAGE_BITS; freedPages++) {
      UnsafeApi.freeMemory(pages.get(freedPages).addressOffset());
      StateMemory.add(-PAGE_BYTES);
    }
  }

  @Override
  public void close() {
    freeBefore((long) pages.size() << PAGE_BITS);
    pages.clear();
    freedPages = 0;
  }

  private UnsafeBuffer page(long address) {
    return pages.get((int) (address >>> PAGE_BITS));
  }

  private static int within(long address) {
    return (int) address & (PAGE_BYTES - 1);
  }
}
