package dev.millrace.internal.aggregate;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.state.StateTable;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.codehaus.janino.Visitor;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the values whose keys differ only in their last byte in one entry of another table, a pack.
 * Neighbours are then read with one look-up, and a write copies them all.
 *
 * <pre>
 * for each value: | last byte of its key | length, 4 bytes | value |
 * </pre>
 */
public final class PackedTable implements StateTable {
  private static final int HEADER_BYTES = 1 + Integer.BYTES;
  private static final int MISSING = -1;

  private final StateTable packs;
  private final Bytes wanted = new Bytes();
  private final Bytes found = new Bytes();

  // A copy of the pack that was used last; empty if it is not stored.
  private final BytesBuilder pack = new BytesBuilder();
  private final BytesBuilder packKey = new BytesBuilder();
  private int packGroup = MISSING;

  /** Nothing else may write to that table. */
  PackedTable(StateTable packs) {
    this.packs = packs;
  }

  /** For tools: gives each value of a stored pack, with its whole key. Both may be kept. */
  public static void unpack(Bytes key, Bytes stored, BiConsumer<Bytes, Bytes> into) {
    byte[] array = stored.array();
    for (int at = stored.offset(); at < stored.end(); at = end(array, at)) {
      into.accept(
          new BytesBuilder().append(key).append(array[at]).view(), value(array, at, new Bytes()));
    }
  }

  /** Changes each value of each pack. */
  static StateRewriter.Rewrite rewrite(UnaryOperator<Bytes> change) {
    BytesBuilder changed = new BytesBuilder();
    return (key, stored, into) -> {
      changed.clear();
      unpack(key, stored, (whole, value) -> append(changed, whole, change.apply(value)));
      into.accept(key, changed.view());
    };
  }

  @Override
  public @Nullable Bytes get(int keyGroup, Bytes key) {
    int at = find(keyGroup, key);
    return at == MISSING ? null : value(pack.array(), at, found);
  }

  @Override
  public void put(int keyGroup, Bytes key, Bytes value) {
    int at = find(keyGroup, key);
    if (at != MISSING && length(pack.array(), at) == value.length()) {
      System.arraycopy(
          value.array(), value.offset(), pack.array(), at + HEADER_BYTES, value.length());
    } else {
      if (at != MISSING) {
        cut(at);
      }
      append(pack, key, value);
    }
    packs.put(keyGroup, packKey.view(), pack.view());
  }

  @Override
  public void remove(int keyGroup, Bytes key) {
    int at = find(keyGroup, key);
    if (at == MISSING) {
      return;
    }
    cut(at);
    if (pack.length() == 0) {
      packs.remove(keyGroup, packKey.view());
    } else {
      packs.put(keyGroup, packKey.view(), pack.view());
    }
  }

  /** Counts packs, as the figures of the state do. */
  @Override
  public long size() {
    return packs.size();
  }

  @Override
  public void forEach(Visitor visitor) {
    packs.forEach(
        (keyGroup, key, stored) ->
            unpack(key, stored, (whole, value) -> visitor.visit(keyGroup, whole, value)));
  }

  /** Turns to the key's pack, and gives the key's place in it. */
  private int find(int keyGroup, Bytes key) {
    wanted.slice(key, 0, key.length() - 1);
    if (keyGroup != packGroup || !wanted.contentEquals(packKey.view())) {
      Bytes stored = packs.get(keyGroup, wanted);
      packGroup = keyGroup;
      packKey.clear().append(wanted);
      pack.clear();
      if (stored != null) {
        pack.append(stored);
      }
    }
    byte last = key.byteAt(key.length() - 1);
    byte[] array = pack.array();
    for (int at = 0; at < pack.length(); at = end(array, at)) {
      if (array[at] == last) {
        return at;
      }
    }
    return MISSING;
  }

  private void cut(int at) {
    byte[] array = pack.array();
    int end = end(array, at);
    System.arraycopy(array, end, array, at, pack.length() - end);
    pack.setLength(pack.length() - (end - at));
  }

  private static void append(BytesBuilder target, Bytes key, Bytes value) {
    target.append(key.byteAt(key.length() - 1)).putInt(value.length()).append(value);
  }

  private static Bytes value(byte[] array, int at, Bytes into) {
    return into.wrap(array, at + HEADER_BYTES, length(array, at));
  }

  private static int end(byte[] array, int at) {
    return at + HEADER_BYTES + length(array, at);
  }

  private static int length(byte[] array, int at) {
    return LittleEndian.getInt(array, at + 1);
  }
}
