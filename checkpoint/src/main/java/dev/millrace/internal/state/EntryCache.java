package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;
import java.util.Arrays;
import java.util.function.IntConsumer;

/**
 * Entries in pages on the heap. An entry is known by its page and its offset, which hold until the
 * next {@link #add}.
 *
 * <p>When a page is full, new entries go on in a page that is at least half unused, once that has
 * been compacted. Failing that the cache grows, and when it may not, they take the place of the
 * entries of each page in turn.
 *
 * <pre>
 * | entry length: 24 bits, flags: 8 | key length | value length | key | value | padding |
 * </pre>
 */
final class EntryCache implements AutoCloseable {
  static final int MISSING = EntryIndex.MISSING;

  /** About what an entry takes beside its key and value, with its share of the index. */
  static final int OVERHEAD_BYTES = 32;

  private static final int DROPPED = 0x80;
  private static final int KEY_LENGTH = 4;
  private static final int VALUE_LENGTH = 8;
  private static final int HEADER_BYTES = 12;
  private static final int ALIGNMENT = 4;
  private static final int WORD_BITS = 16;
  private static final int MOST_PAGES = (1 << (Integer.SIZE - 1 - WORD_BITS)) - 1;

  /** Leaves room for the array's header, so that four pages fill a region of the G1 collector. */
  private static final int MOST_PAGE_BYTES = (ALIGNMENT << WORD_BITS) - 32;

  private static final int FEWEST_PAGES = 8;

  private final int pageBytes;
  private final int surePages;
  private final CacheBudget budget;
  private final Listener listener;
  private final EntryIndex index = new EntryIndex(this::take);
  private final IntConsumer onLeaving;
  private final Bytes key = new Bytes();
  private final Bytes value = new Bytes();
  private long takenBytes;

  private byte[][] pages = new byte[FEWEST_PAGES][];
  private int[] ends = new int[FEWEST_PAGES];
  private int[] liveBytes = new int[FEWEST_PAGES];
  private int pageCount;
  private int nextVictim;
  private int lastFound = MISSING;

  // The page being filled. Its entries from before lie in [oldest, oldEnd), ahead of the new ones.
  private int filling;
  private int oldest;
  private int oldEnd;

  EntryCache(Sizing sizing, Listener listener) {
    this.pageBytes = Math.min(MOST_PAGE_BYTES, sizing.cacheBytes() / FEWEST_PAGES);
    this.surePages = sizing.cacheBytes() / pageBytes;
    this.budget = sizing.budget();
    this.listener = listener;
    this.onLeaving = listener::leaving;
  }

  static int hash(Bytes key) {
    return (int) KeyGroups.hash(key);
  }

  static int pageOf(int entry) {
    return entry >>> WORD_BITS;
  }

  long takenBytes() {
    return takenBytes;
  }

  boolean admits(Bytes newKey, Bytes newValue) {
    return (long) HEADER_BYTES + newKey.length() + newValue.length() + ALIGNMENT <= pageBytes;
  }

  int find(int hash, Bytes wanted) {
    int entry = index.first(hash);
    while (entry != MISSING && !key(entry).contentEquals(wanted)) {
      entry = index.next(hash);
    }
    lastFound = entry;
    return entry;
  }

  /** A short cut for the put that follows a get. If this misses, the key may still be here. */
  int findAgain(Bytes wanted) {
    return lastFound != MISSING && key(lastFound).contentEquals(wanted) ? lastFound : MISSING;
  }

  /**
   * Adds an entry that is admitted and not here yet.
   *
   * @param spareBytes room for the value to grow in, as far as a page has it
   * @param flags the lowest seven bits
   */
  int add(int hash, Bytes newKey, Bytes newValue, int spareBytes, int flags) {
    int wanted = HEADER_BYTES + newKey.length() + newValue.length() + spareBytes;
    int length = Math.min(pageBytes, wanted + ALIGNMENT - 1) & -ALIGNMENT;
    lastFound = MISSING;
    int entry = allocate(length);
    byte[] page = page(entry);
    int at = offset(entry);
    LittleEndian.putInt(page, at, length << Byte.SIZE | flags);
    LittleEndian.putInt(page, at + KEY_LENGTH, newKey.length());
    System.arraycopy(newKey.array(), newKey.offset(), page, at + HEADER_BYTES, newKey.length());
    replace(entry, newValue);
    index.add(hash, entry);
    return entry;
  }

  /** False, with nothing changed, if the value does not fit or the entry is about to be evicted. */
  boolean replace(int entry, Bytes newValue) {
    byte[] page = page(entry);
    int at = offset(entry);
    int start = valueStart(page, at);
    boolean leaving = oldest < oldEnd && pageOf(entry) == filling && at >= oldest && at < oldEnd;
    if (leaving || newValue.length() > at + length(page, at) - start) {
      return false;
    }
    LittleEndian.putInt(page, at + VALUE_LENGTH, newValue.length());
    System.arraycopy(newValue.array(), newValue.offset(), page, start, newValue.length());
    return true;
  }

  /** Forgets an entry without reporting an eviction. */
  void drop(int hash, int entry) {
    index.remove(hash, entry);
    liveBytes[pageOf(entry)] -= length(entry);
    lastFound = MISSING;
    setFlags(entry, DROPPED);
  }

  Bytes key(int entry) {
    byte[] page = page(entry);
    int at = offset(entry);
    return key.wrap(page, at + HEADER_BYTES, LittleEndian.getInt(page, at + KEY_LENGTH));
  }

  Bytes value(int entry) {
    byte[] page = page(entry);
    int at = offset(entry);
    return value.wrap(page, valueStart(page, at), LittleEndian.getInt(page, at + VALUE_LENGTH));
  }

  int length(int entry) {
    return length(page(entry), offset(entry));
  }

  int flags(int entry) {
    return page(entry)[offset(entry)] & 0xFF;
  }

  void setFlags(int entry, int flags) {
    page(entry)[offset(entry)] = (byte) flags;
  }

  void forEach(IntConsumer action) {
    for (int page = 0; page < pageCount; page++) {
      forEachIn(page, 0, ends[page], action);
    }
    forEachIn(filling, oldest, oldEnd, action);
  }

  @Override
  public void close() {
    Arrays.fill(pages, null);
    budget.giveBack(takenBytes);
    takenBytes = 0;
  }

  private void forEachIn(int page, int from, int to, IntConsumer action) {
    for (int at = from; at < to; at += length(pages[page], at)) {
      if (flags(entry(page, at)) != DROPPED) {
        action.accept(entry(page, at));
      }
    }
  }

  private int allocate(int length) {
    if (pageCount == 0 || length > pageBytes - ends[filling]) {
      evictBefore(pageBytes);
      turnPage(length);
    }
    int at = ends[filling];
    evictBefore(at + length);
    ends[filling] += length;
    liveBytes[filling] += length;
    return entry(filling, at);
  }

  private void turnPage(int length) {
    int emptiest = 0;
    for (int page = 1; page < pageCount; page++) {
      emptiest = liveBytes[page] < liveBytes[emptiest] ? page : emptiest;
    }
    if (pageCount > 0 && liveBytes[emptiest] <= Math.min(pageBytes / 2, pageBytes - length)) {
      filling = emptiest;
      listener.reusing(filling);
      compact();
    } else if (pageCount < surePages
        || (pageCount < MOST_PAGES && budget.freeBytes() >= pageBytes)) {
      addPage();
    } else {
      filling = nextVictim;
      nextVictim = (nextVictim + 1) % pageCount;
      oldest = 0;
      oldEnd = ends[filling];
      ends[filling] = 0;
      listener.reusing(filling);
      forEachIn(filling, 0, oldEnd, onLeaving);
    }
  }

  private void compact() {
    byte[] page = pages[filling];
    int end = 0;
    for (int at = 0; end < liveBytes[filling]; ) {
      int entry = entry(filling, at);
      int length = length(page, at);
      if (flags(entry) != DROPPED) {
        if (at != end) {
          index.move(hash(key(entry)), entry, entry(filling, end));
          System.arraycopy(page, at, page, end, length);
        }
        listener.kept(entry(filling, end));
        end += length;
      }
      at += length;
    }
    ends[filling] = end;
  }

  private void addPage() {
    if (pageCount == pages.length) {
      pages = Arrays.copyOf(pages, 2 * pageCount);
      ends = Arrays.copyOf(ends, 2 * pageCount);
      liveBytes = Arrays.copyOf(liveBytes, 2 * pageCount);
    }
    pages[pageCount] = new byte[pageBytes];
    filling = pageCount++;
    take(pageBytes);
  }

  private void take(long bytes) {
    takenBytes += bytes;
    budget.take(bytes);
  }

  private void evictBefore(int offset) {
    for (; oldest < oldEnd && oldest < offset; oldest += length(pages[filling], oldest)) {
      int entry = entry(filling, oldest);
      if (flags(entry) != DROPPED) {
        listener.evicted(entry);
        drop(hash(key(entry)), entry);
      }
    }
  }

  private byte[] page(int entry) {
    return pages[pageOf(entry)];
  }

  private static int offset(int entry) {
    return (entry & ((1 << WORD_BITS) - 1)) * ALIGNMENT;
  }

  private static int entry(int page, int offset) {
    return page << WORD_BITS | offset / ALIGNMENT;
  }

  private static int length(byte[] page, int at) {
    return LittleEndian.getInt(page, at) >>> Byte.SIZE;
  }

  private static int valueStart(byte[] page, int at) {
    return at + HEADER_BYTES + LittleEndian.getInt(page, at + KEY_LENGTH);
  }

  /** Hears how the cache makes room. It may read entries and set their flags. */
  interface Listener {
    /** Each entry of the page is now either {@link #kept} or {@link #leaving}. */
    void reusing(int page);

    /** Gives the entry's new place. */
    void kept(int entry);

    /** The entry takes no more changes, and is evicted when its room is needed. */
    void leaving(int entry);

    void evicted(int entry);
  }
}
