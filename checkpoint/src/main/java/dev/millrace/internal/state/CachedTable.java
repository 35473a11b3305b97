package dev.millrace.internal.state;

import static dev.millrace.internal.state.EntryCache.IN_TABLE;
import static dev.millrace.internal.state.EntryCache.MISSING;
import static dev.millrace.internal.state.EntryCache.UNLOGGED;
import static dev.millrace.internal.state.EntryCache.UNWRITTEN;

import dev.millrace.internal.bytes.Bytes;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A table off the heap behind a write-back cache. A change is logged when it leaves the cache. */
public final class CachedTable implements StateTable, LiveState {
  private final StoredKey storedKeys;
  private final EntryCache cache;
  private final OffHeapTable table;
  private final ChangeSink log;
  private final boolean restoresToCache;
  private long size;
  private long bytes;

  public CachedTable(Sizing sizing, ChangeSink log) {
    this.storedKeys = new StoredKey(sizing.range());
    this.cache = new EntryCache(sizing.cacheBytes(), this::evicted);
    this.table = new OffHeapTable(sizing);
    this.log = log;
    this.restoresToCache = sizing.expectedBytes() <= sizing.cacheBytes();
  }

  @Override
  public @Nullable Bytes get(int keyGroup, Bytes key) {
    return read(storedKeys.of(keyGroup, key));
  }

  @Override
  public void put(int keyGroup, Bytes key, Bytes value) {
    write(storedKeys.of(keyGroup, key), value);
  }

  @Override
  public void remove(int keyGroup, Bytes key) {
    write(storedKeys.of(keyGroup, key), null);
  }

  @Nullable Bytes read(Bytes storedKey) {
    int hash = (int) KeyGroups.hash(storedKey);
    int entry = cache.find(hash, storedKey);
    if (entry != MISSING) {
      return cache.value(entry);
    }
    Bytes value = table.get(storedKey);
    // A miss is kept too, as a put of that key usually follows.
    if (cache.admits(storedKey, value)) {
      cache.add(hash, storedKey, value, value == null ? 0 : IN_TABLE);
    }
    return value;
  }

  /** A null value removes the key. */
  void write(Bytes storedKey, @Nullable Bytes value) {
    int hash = (int) KeyGroups.hash(storedKey);
    int entry = cache.find(hash, storedKey);
    Bytes old = entry == MISSING ? table.get(storedKey) : cache.value(entry);
    if (old == null && value == null) {
      return;
    }
    count(storedKey, old, -1);
    count(storedKey, value, 1);
    int flags = UNWRITTEN | UNLOGGED;
    if (entry != MISSING) {
      flags |= cache.flags(entry);
      if (cache.replace(entry, value)) {
        cache.setFlags(entry, flags);
        return;
      }
      cache.drop(entry);
    } else if (old != null) {
      flags |= IN_TABLE;
    }
    add(hash, storedKey, value, flags);
  }

  @Override
  public void restore(Bytes storedKey, Bytes value) {
    count(storedKey, value, 1);
    if (restoresToCache) {
      add((int) KeyGroups.hash(storedKey), storedKey, value, UNWRITTEN);
    } else {
      table.restore(storedKey, value);
    }
  }

  @Override
  public void flush() {
    cache.forEachWith(
        UNLOGGED,
        entry -> {
          log.accept(cache.key(entry), cache.value(entry));
          cache.setFlags(entry, cache.flags(entry) & ~UNLOGGED);
        });
  }

  @Override
  public void forEach(Visitor visitor) {
    Bytes key = new Bytes();
    BiConsumer<Bytes, @Nullable Bytes> visit =
        (storedKey, value) -> {
          if (value != null) {
            key.slice(
                storedKey, StoredKey.PREFIX_BYTES, storedKey.length() - StoredKey.PREFIX_BYTES);
            visitor.visit(StoredKey.group(storedKey.array(), storedKey.offset()), key, value);
          }
        };
    cache.forEachWith(UNWRITTEN, entry -> visit.accept(cache.key(entry), cache.value(entry)));
    table.forEach(
        (storedKey, value) -> {
          int entry = cache.find((int) KeyGroups.hash(storedKey), storedKey);
          if (entry == MISSING || (cache.flags(entry) & UNWRITTEN) == 0) {
            visit.accept(storedKey, value);
          }
        });
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    table.close();
  }

  private void count(Bytes storedKey, @Nullable Bytes value, int sign) {
    if (value != null) {
      size += sign;
      bytes += sign * ((long) storedKey.length() + value.length());
    }
  }

  private void add(int hash, Bytes storedKey, @Nullable Bytes value, int flags) {
    if (cache.admits(storedKey, value)) {
      cache.add(hash, storedKey, value, flags);
    } else {
      writeBack(storedKey, value, flags);
    }
  }

  private void evicted(int entry) {
    writeBack(cache.key(entry), cache.value(entry), cache.flags(entry));
  }

  private void writeBack(Bytes storedKey, @Nullable Bytes value, int flags) {
    if ((flags & UNLOGGED) != 0) {
      log.accept(storedKey, value);
    }
    if ((flags & UNWRITTEN) == 0) {
      return;
    }
    if (value != null) {
      table.put(storedKey, value);
    } else if ((flags & IN_TABLE) != 0) {
      table.remove(storedKey);
    }
  }
}
