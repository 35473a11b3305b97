package dev.millrace.internal.rolling;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.row.FieldMover;
import dev.millrace.internal.row.Row;
import org.jspecify.annotations.Nullable;

/**
 * One node of a {@link RowTree}, copied out of the store. An entry is a row, or stands for all rows
 * below a child; the layout is part of the checkpoint format:
 *
 * <pre>
 *   node:  | the last id given out, in the root only | entries |
 *   entry: | length | tie's length | child, or 0 | rows | first time | last time | first tie | parts |
 * </pre>
 */
final class TreeNode {
  private static final int TIE_LENGTH_AT = Integer.BYTES;
  private static final int CHILD_AT = TIE_LENGTH_AT + Integer.BYTES;
  private static final int ROWS_AT = CHILD_AT + Long.BYTES;
  private static final int FIRST_AT = ROWS_AT + Long.BYTES;
  private static final int LAST_AT = FIRST_AT + Long.BYTES;
  private static final int TIE_AT = LAST_AT + Long.BYTES;

  /** The most entries that a stored node has; one more fits until it is split. */
  static final int CAPACITY = 12;

  private final BytesBuilder bytes = new BytesBuilder();
  private final int[] starts = new int[CAPACITY + 2];
  private final Bytes tie = new Bytes();
  private final Row parts = new Row();
  private int size;

  /** Null makes the node empty. */
  TreeNode load(@Nullable Bytes stored) {
    if (stored == null) {
      bytes.clear().putLong(0);
    } else {
      bytes.clear().append(stored);
    }
    return index();
  }

  Bytes bytes() {
    return bytes.view();
  }

  int size() {
    return size;
  }

  boolean isLeaf() {
    return size == 0 || child(0) == 0;
  }

  long newId() {
    long id = LittleEndian.getLong(bytes.array(), 0) + 1;
    LittleEndian.putLong(bytes.array(), 0, id);
    return id;
  }

  long child(int entry) {
    return field(entry, CHILD_AT);
  }

  long rows(int entry) {
    return field(entry, ROWS_AT);
  }

  long rowsBefore(int entry) {
    long rows = 0;
    for (int i = 0; i < entry; i++) {
      rows += rows(i);
    }
    return rows;
  }

  long firstTime(int entry) {
    return field(entry, FIRST_AT);
  }

  long lastTime(int entry) {
    return field(entry, LAST_AT);
  }

  Bytes firstTie(int entry) {
    return tie.wrap(bytes.array(), starts[entry] + TIE_AT, tieLength(entry));
  }

  /** Null for a child whose rows are not merged in advance. */
  @Nullable Row parts(int entry) {
    int at = starts[entry] + TIE_AT + tieLength(entry);
    return at == starts[entry + 1] ? null : parts.wrap(bytes.array(), at, starts[entry + 1] - at);
  }

  /** Lays out anew the row of each entry, and if {@code merged} the parts of each child. */
  static StateRewriter.Rewrite rewrite(FieldMover mover, boolean merged) {
    TreeNode before = new TreeNode();
    TreeNode after = new TreeNode();
    return (address, node, into) -> {
      before.load(node);
      after.load(node);
      for (int i = 0; i < before.size && (merged || before.isLeaf()); i++) {
        Row row = before.parts(i);
        if (row != null) {
          after.write(i, i + 1, before.firstTie(i), mover.move(row.bytes()));
          after.setFields(
              i, before.child(i), before.rows(i), before.firstTime(i), before.lastTime(i));
        }
      }
      into.accept(address, after.bytes());
    };
  }

  void insertRow(int entry, long time, Bytes rowTie, Row row) {
    write(entry, entry, rowTie, row);
    setFields(entry, 0, 1, time, time);
  }

  /** Puts one entry for the child in place of those from {@code entry} up to {@code end}. */
  void setChild(int entry, int end, long id, TreeNode child, @Nullable Row merged) {
    write(entry, end, child.firstTie(0), merged);
    setFields(
        entry,
        id,
        child.rowsBefore(child.size),
        child.firstTime(0),
        child.lastTime(child.size - 1));
  }

  void removeFirst() {
    resize(0, 1, 0);
    index();
  }

  /** Moves the entries from this one on; they replace those that the other node had. */
  void moveTo(int entry, TreeNode other) {
    other.bytes.setLength(Long.BYTES);
    other.bytes.append(bytes.array(), starts[entry], bytes.length() - starts[entry]);
    other.index();
    bytes.setLength(starts[entry]);
    size = entry;
  }

  private void write(int entry, int end, Bytes newTie, @Nullable Row newParts) {
    int length = TIE_AT + newTie.length() + (newParts == null ? 0 : newParts.bytes().length());
    resize(entry, end, length);
    int at = starts[entry];
    LittleEndian.putInt(bytes.array(), at, length);
    LittleEndian.putInt(bytes.array(), at + TIE_LENGTH_AT, newTie.length());
    copy(newTie, at + TIE_AT);
    if (newParts != null) {
      copy(newParts.bytes(), at + TIE_AT + newTie.length());
    }
    index();
  }

  private void resize(int entry, int end, int length) {
    int rest = bytes.length() - starts[end];
    byte[] array = bytes.reserve(length);
    System.arraycopy(array, starts[end], array, starts[entry] + length, rest);
    bytes.setLength(starts[entry] + length + rest);
  }

  private void copy(Bytes source, int at) {
    System.arraycopy(source.array(), source.offset(), bytes.array(), at, source.length());
  }

  private void setFields(int entry, long child, long rows, long first, long last) {
    LittleEndian.putLong(bytes.array(), starts[entry] + CHILD_AT, child);
    LittleEndian.putLong(bytes.array(), starts[entry] + ROWS_AT, rows);
    LittleEndian.putLong(bytes.array(), starts[entry] + FIRST_AT, first);
    LittleEndian.putLong(bytes.array(), starts[entry] + LAST_AT, last);
  }

  private TreeNode index() {
    size = 0;
    int at = Long.BYTES;
    while (at < bytes.length()) {
      starts[size++] = at;
      at += LittleEndian.getInt(bytes.array(), at);
    }
    starts[size] = at;
    return this;
  }

  private int tieLength(int entry) {
    return LittleEndian.getInt(bytes.array(), starts[entry] + TIE_LENGTH_AT);
  }

  private long field(int entry, int at) {
    return LittleEndian.getLong(bytes.array(), starts[entry] + at);
  }
}
