package dev.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.state.StateTable;

/**
 * The entries that belong to one part of one cell: numbered chunks, and marks for the members of a
 * set.
 */
public final class Shelf {
  private static final byte CHUNK = 0;
  private static final byte FIXED_MEMBER = 1;
  private static final byte VARIABLE_MEMBER = 2;
  private static final Bytes MARK = Bytes.of(new byte[0]);

  private final StateTable table;
  private final int part;
  private final BytesBuilder key = new BytesBuilder();
  private final Row chunk = new Row();
  private int keyGroup;
  private int prefixLength;

  Shelf(StateTable table, int part) {
    this.table = table;
    this.part = part;
  }

  /** For tools: the key under which a chunk is stored. */
  public static Bytes chunkKey(int part, Bytes cell, int number) {
    return prefix(new BytesBuilder(), part, cell).append(CHUNK).putInt(number).view();
  }

  private static BytesBuilder prefix(BytesBuilder into, int part, Bytes cell) {
    return into.clear().putInt(part).putInt(cell.length()).append(cell);
  }

  /** Gives each entry the new position of its part, and leaves out those of removed parts. */
  static StateRewriter.Rewrite rewrite(int[] origins) {
    BytesBuilder moved = new BytesBuilder();
    return (stored, value, into) -> {
      int origin = LittleEndian.getInt(stored.array(), stored.offset());
      for (int position = 0; position < origins.length; position++) {
        if (origins[position] == origin) {
          LittleEndian.putInt(moved.clear().append(stored).array(), 0, position);
          into.accept(moved.view(), value);
        }
      }
    };
  }

  void moveTo(int newKeyGroup, Bytes cell) {
    keyGroup = newKeyGroup;
    prefixLength = prefix(key, part, cell).length();
  }

  /** The chunk must exist. It holds until the next call on any table. */
  Row chunk(int number) {
    return chunk.wrap(requireNonNull(table.get(keyGroup, keyOfChunk(number))));
  }

  void putChunk(int number, Row content) {
    table.put(keyGroup, keyOfChunk(number), content.bytes());
  }

  void removeChunks(int count) {
    for (int number = 0; number < count; number++) {
      table.remove(keyGroup, keyOfChunk(number));
    }
  }

  boolean isMarked(Value member) {
    return table.get(keyGroup, memberKey(member)) != null;
  }

  void mark(Value member) {
    table.put(keyGroup, memberKey(member), MARK);
  }

  void unmark(Value member) {
    table.remove(keyGroup, memberKey(member));
  }

  private Bytes keyOfChunk(int number) {
    return begin(CHUNK).putInt(number).view();
  }

  private Bytes memberKey(Value member) {
    return member.isFixed()
        ? begin(FIXED_MEMBER).putLong(member.getLong()).view()
        : begin(VARIABLE_MEMBER).append(member.getBytes()).view();
  }

  private BytesBuilder begin(byte kind) {
    key.setLength(prefixLength);
    return key.append(kind);
  }
}
