package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.SmallMap.Field;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Keys and values of any length, over maps whose entries must be small.
 *
 * <p>An entry's content is its length and its value, cut into pieces; most entries have one. A long
 * key is replaced by its SHA-256 digest, and kept in the content ahead of the value. The unused
 * high bits of the key group tell these kinds of map key apart.
 *
 * <p>What a restore brings waits in {@link RestoredEntries}, and each later write moves one entry
 * from there into the maps. A key is never in both.
 */
final class OffHeapTable implements AutoCloseable {
  private static final int PIECE_BYTES = SmallMap.MAX_VALUE_BYTES - Integer.BYTES;
  private static final int LONGEST_PLAIN_KEY = SmallMap.MAX_KEY_BYTES - Integer.BYTES;
  private static final int FLAGS_INDEX = 1;
  private static final int DIGESTED = 0x40;
  private static final int LATER_PIECE = 0x20;

  private final GrowingMap map;
  private final RestoredEntries restored = new RestoredEntries();
  private final BiConsumer<Bytes, Bytes> intoMap = this::putInMap;
  private final Field firstKey = new Field(SmallMap.MAX_KEY_BYTES);
  private final Field laterKey = new Field(SmallMap.MAX_KEY_BYTES);
  private final Field piece = new Field(SmallMap.MAX_VALUE_BYTES);
  private final BytesBuilder read = new BytesBuilder();
  private final BytesBuilder written = new BytesBuilder();
  private final Bytes found = new Bytes();
  private final MessageDigest sha256;
  private final byte[] digest = new byte[32];
  private boolean hasLaterPieces;

  OffHeapTable(Sizing sizing) {
    map = new GrowingMap(sizing);
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A view that holds until the next {@code get}. */
  @Nullable Bytes get(Bytes storedKey) {
    Bytes waiting = restored.get(storedKey);
    if (waiting != null) {
      return waiting;
    }
    boolean digested = select(storedKey);
    if (!readContent()) {
      return null;
    }
    int start = digested ? Integer.BYTES + storedKey.length() : 0;
    return found.wrap(read.array(), start, read.length() - start);
  }

  /** Entries come in the order of their positions, before any other call. */
  void restore(Bytes storedKey, Bytes value) {
    if (RestoredEntries.admits(storedKey, value)) {
      restored.add(storedKey, value);
    } else {
      putInMap(storedKey, value);
    }
  }

  void put(Bytes storedKey, Bytes value) {
    restored.remove(storedKey);
    putInMap(storedKey, value);
    restored.moveFirst(intoMap);
  }

  private void putInMap(Bytes storedKey, Bytes value) {
    Bytes content =
        select(storedKey)
            ? written.clear().putInt(storedKey.length()).append(storedKey).append(value).view()
            : value;
    int count = pieceCount(content.length());
    removePiecesFrom(count);
    hasLaterPieces |= count > 1;
    for (int i = 0; i < count; i++) {
      int start = i * PIECE_BYTES;
      piece.clear().appendInt(content.length());
      piece.append(
          content.array(),
          content.offset() + start,
          Math.min(PIECE_BYTES, content.length() - start));
      map.put(keyOfPiece(i), piece);
    }
  }

  void remove(Bytes storedKey) {
    if (!restored.remove(storedKey)) {
      select(storedKey);
      removePiecesFrom(1);
      map.remove(firstKey);
    }
    restored.moveFirst(intoMap);
  }

  void forEach(BiConsumer<Bytes, Bytes> visitor) {
    restored.forEach(visitor);
    Bytes longKey = new Bytes();
    map.forEachKey(
        key -> {
          if ((key[FLAGS_INDEX] & LATER_PIECE) != 0) {
            return;
          }
          firstKey.clear().append(key, 0, key.length);
          readContent();
          if ((key[FLAGS_INDEX] & DIGESTED) == 0) {
            visitor.accept(firstKey.view(), read.view());
          } else {
            longKey.wrap(read.array(), Integer.BYTES, LittleEndian.getInt(read.array(), 0));
            visitor.accept(
                longKey, found.wrap(read.array(), longKey.end(), read.length() - longKey.end()));
          }
        });
  }

  @Override
  public void close() {
    restored.close();
    map.close();
  }

  /** Sets {@link #firstKey}; true if that is a digest. */
  private boolean select(Bytes storedKey) {
    if (storedKey.length() <= LONGEST_PLAIN_KEY) {
      firstKey.clear().append(storedKey.array(), storedKey.offset(), storedKey.length());
      return false;
    }
    sha256.update(storedKey.array(), storedKey.offset(), storedKey.length());
    try {
      sha256.digest(digest, 0, digest.length);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    firstKey.clear().append(storedKey.array(), storedKey.offset(), StoredKey.PREFIX_BYTES);
    firstKey.append(digest, 0, digest.length);
    firstKey.view().array()[FLAGS_INDEX] |= DIGESTED;
    return true;
  }

  private Field keyOfPiece(int index) {
    if (index == 0) {
      return firstKey;
    }
    laterKey.clear().append(firstKey.view().array(), 0, (int) firstKey.size());
    laterKey.appendInt(index);
    laterKey.view().array()[FLAGS_INDEX] |= LATER_PIECE;
    return laterKey;
  }

  private boolean readContent() {
    read.clear();
    int index = 0;
    do {
      if (!map.get(keyOfPiece(index++), piece)) {
        return false;
      }
      read.append(piece.view().array(), Integer.BYTES, (int) piece.size() - Integer.BYTES);
    } while (read.length() < contentLength());
    return true;
  }

  private void removePiecesFrom(int firstIndex) {
    if (hasLaterPieces && map.get(firstKey, piece)) {
      for (int i = pieceCount(contentLength()) - 1; i >= firstIndex; i--) {
        map.remove(keyOfPiece(i));
      }
    }
  }

  private int contentLength() {
    return LittleEndian.getInt(piece.view().array(), 0);
  }

  private static int pieceCount(int contentLength) {
    return Math.max(1, (contentLength + PIECE_BYTES - 1) / PIECE_BYTES);
  }
}
