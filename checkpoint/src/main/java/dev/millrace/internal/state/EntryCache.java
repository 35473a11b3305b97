package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.LittleEndian;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.agrona.collections.IntArrayList;

/**
 * Entries in pages on the heap. An entry is known by its page and its offset, which hold until the
 * next {@link #add}.
 *
 * <p>When a page is full, new entries go on in a page that is at least half unused, once that has
 * been compacted. Failing that the cache grows, and when it may not, they take the place of the
 * entries of each page in turn.
 *
 * <pre>
 * | flags: 8 bits, entry length: 20, key length: 18, value length: 18 | key | value | padding |
 * </pre>
 */
final class EntryCache implements AutoCloseable {
  static final int MISSING = EntryIndex.MISSING;

  /** About what an entry takes beside its key and value, with its share of the index. */
  static final int OVERHEAD_BYTES = 28;

  private static final int DROPPED = 0x80;
  private static final int LENGTH_BITS = 18;
  private static final int LENGTH_MASK = (1 << LENGTH_BITS) - 1;
  private static final int KEY_LENGTH_SHIFT = Long.SIZE - 2 * LENGTH_BITS;
  private static final int VALUE_LENGTH_SHIFT = Long.SIZE - LENGTH_BITS;
  private static final int HEADER_BYTES = Long.BYTES;
  private static final int ALIGNMENT = 4;
  private static final int WORD_BITS = 16;
  private static final int MOST_PAGES = (1 << (Integer.SIZE - 1 - WORD_BITS)) - 1;

  /** Leaves room for the array's header, so that four pages fill a region of the G1 collector. */
  private static final int MOST_PAGE_BYTES = (ALIGNMENT << WORD_BITS) - 32;

  private static final int FEWEST_PAGES = 8;
  private static final int CACHE_LINE_BYTES = 64;

  private final int pageBytes;
  private final int surePages;
  private final CacheBudget budget;
  private final Listener listener;
  private final EntryIndex index = new EntryIndex(this::take);
  private final IntConsumer onLeaving;
  private final Bytes key = new Bytes();
  private final Bytes value = new Bytes();
  private final Bytes plainKey = new Bytes();
  private long takenBytes;

  private byte[][] pages = new byte[FEWEST_PAGES][];
  private int[] ends = new int[FEWEST_PAGES];
  private int[] liveBytes = new int[FEWEST_PAGES];
  private int pageCount;
  private int nextVictim;
  private int lastFound = MISSING;

  @SuppressWarnings("UnusedVariable") // Java has no prefetch, and drops a read that nothing uses.
  private int touched;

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

  static int hash(int keyGroup, Bytes key) {
    return (int) KeyGroups.hash(key) + keyGroup * 0x9E3779B9;
  }

  int hash(Bytes storedKey) {
    return hash(StoredKey.group(storedKey), StoredKey.withoutGroup(storedKey, plainKey));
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

  int find(int hash, int keyGroup, Bytes wanted) {
    int entry = index.first(hash);
    while (entry != MISSING && !hasKey(entry, keyGroup, wanted)) {
      entry = index.next(hash);
    }
    lastFound = entry;
    return entry;
  }

  /** A short cut for the put that follows a get. If this misses, the key may still be here. */
  int findAgain(int keyGroup, Bytes wanted) {
    return lastFound != MISSING && hasKey(lastFound, keyGroup, wanted) ? lastFound : MISSING;
  }

  /** Overwrites the hashes. Each loop is so short that its cache misses overlap. */
  void prefetch(IntArrayList hashes) {
    int count = hashes.size();
    for (int i = 0; i < count; i++) {
      touched += index.touch(hashes.getInt(i));
    }
    int found = 0;
    for (int i = 0; i < count; i++) {
      int entry = index.first(hashes.getInt(i));
      hashes.setInt(found, entry);
      found += entry == MISSING ? 0 : 1;
    }
    for (int i = 0; i < found; i++) {
      touch(hashes.getInt(i));
    }
  }

  /** Reads the entry's first two cache lines, which are all of most entries. */
  void touch(int entry) {
    byte[] page = page(entry);
    int at = offset(entry);
    touched += page[at] + page[Math.min(at + CACHE_LINE_BYTES, pageBytes - 1)];
  }

  /** The result of the last {@link #find}; missing if an entry was added or dropped since. */
  int lastFound() {
    return lastFound;
  }

  /** Whether the entry is about to be evicted, and so takes no more changes. */
  boolean isLeaving(int entry) {
    return oldest < oldEnd
        && pageOf(entry) == filling
        && offset(entry) >= oldest
        && offset(entry) < oldEnd;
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
    LittleEndian.putLong(
        page, at, (long) newKey.length() << KEY_LENGTH_SHIFT | length << Byte.SIZE | flags);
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
    if (isLeaving(entry) || newValue.length() > at + length(page, at) - start) {
      return false;
    }
    long rest = LittleEndian.getLong(page, at) & ((1L << VALUE_LENGTH_SHIFT) - 1);
    LittleEndian.putLong(page, at, (long) newValue.length() << VALUE_LENGTH_SHIFT | rest);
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
    return key.wrap(page, at + HEADER_BYTES, keyLength(page, at));
  }

  Bytes value(int entry) {
    byte[] page = page(entry);
    int at = offset(entry);
    return value.wrap(page, valueStart(page, at), valueLength(page, at));
  }

  int valueLength(int entry) {
    return valueLength(page(entry), offset(entry));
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

  /** Compares words in line: for short keys, that costs less than the call of Arrays.equals. */
  private boolean hasKey(int entry, int keyGroup, Bytes wanted) {
    byte[] page = page(entry);
    int at = offset(entry);
    int length = wanted.length();
    if (keyLength(page, at) != StoredKey.PREFIX_BYTES + length
        || StoredKey.group(page, at + HEADER_BYTES) != keyGroup) {
      return false;
    }
    int start = at + HEADER_BYTES + StoredKey.PREFIX_BYTES;
    byte[] array = wanted.array();
    int from = wanted.offset();
    if (length < Long.BYTES || length > 4 * Long.BYTES) {
      return Arrays.equals(page, start, start + length, array, from, from + length);
    }
    int last = length - Long.BYTES;
    int second = Math.min(Long.BYTES, last);
    int third = last - second;
    return ((LittleEndian.getLong(page, start) ^ LittleEndian.getLong(array, from))
            | (LittleEndian.getLong(page, start + second)
                ^ LittleEndian.getLong(array, from + second))
            | (LittleEndian.getLong(page, start + third)
                ^ LittleEndian.getLong(array, from + third))
            | (LittleEndian.getLong(page, start + last) ^ LittleEndian.getLong(array, from + last)))
        == 0;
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
    return LittleEndian.getInt(page, at) >>> Byte.SIZE & LENGTH_MASK;
  }

  private static int keyLength(byte[] page, int at) {
    return (int) (LittleEndian.getLong(page, at) >>> KEY_LENGTH_SHIFT) & LENGTH_MASK;
  }

  private static int valueLength(byte[] page, int at) {
    return (int) (LittleEndian.getLong(page, at) >>> VALUE_LENGTH_SHIFT);
  }

  private static int valueStart(byte[] page, int at) {
    return at + HEADER_BYTES + keyLength(page, at);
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
