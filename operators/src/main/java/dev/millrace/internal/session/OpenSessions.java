package dev.millrace.internal.session;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.bytes.LittleEndian;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.KeyedState;
import dev.millrace.internal.state.StateTable;
import java.util.Arrays;

/**
 * The open sessions of each key, which never overlap, as a skip list from the latest to the
 * earliest with one table entry a node. A row in order finds its session at the head; one far
 * behind finds it in logarithmic time, however many are open.
 *
 * <p>A session's id is the time of the row that opened it. That stays inside the session as it
 * grows, so ids are in the sessions' order.
 */
final class OpenSessions {
  /** No session. It also names the head, which precedes the latest one. */
  static final long NONE = Long.MAX_VALUE;

  private static final int LEVELS = 12;
  private static final int BOUNDS_BYTES = 2 * Long.BYTES;

  private final StateTable nodes;
  private final BytesBuilder address = new BytesBuilder();
  private final BytesBuilder encoded = new BytesBuilder();

  /** For each level, the last node that {@link #seek} passed. */
  private final long[] path = new long[LEVELS];

  private final long[] handedOver = new long[LEVELS];
  private int keyGroup;
  private int keyLength;

  // The node that was last loaded.
  private final long[] links = new long[LEVELS];
  private long id;
  private long start;
  private long end;

  OpenSessions(KeyedState state) {
    this.nodes = state.table("sessions");
  }

  /** Chooses the key that all further calls are about. */
  void select(int newKeyGroup, Bytes key) {
    keyGroup = newKeyGroup;
    keyLength = key.length();
    address.clear().append(key);
  }

  /** Selects the key of an {@link #address}, which it also sets, and gives the session's id. */
  long selectByAddress(int newKeyGroup, Bytes session, Bytes key) {
    select(newKeyGroup, key.slice(session, 0, session.length() - Long.BYTES));
    return LittleEndian.getLong(session.array(), key.end());
  }

  /** The key and the id, valid until the next call of any method. */
  Bytes address(long session) {
    address.setLength(keyLength);
    return address.putLong(session).view();
  }

  /**
   * Loads the latest session that starts at or before the time, if there is one, and gives its id.
   */
  long latestStartingBy(long micros) {
    seek(micros);
    return id != NONE && start <= micros ? id : earlier();
  }

  /** Loads the session before the loaded one, if there is one, and gives its id. */
  long earlier() {
    long next = links[0];
    if (next != NONE) {
      load(next);
    }
    return next;
  }

  /** Tells whether the session exists. */
  boolean load(long session) {
    id = session;
    Arrays.fill(links, NONE);
    Bytes node = nodes.get(keyGroup, address(session));
    if (node == null) {
      return false;
    }
    start = LittleEndian.getLong(node.array(), node.offset());
    end = LittleEndian.getLong(node.array(), node.offset() + Long.BYTES);
    for (int level = 0, at = node.offset() + BOUNDS_BYTES; at < node.end(); at += Long.BYTES) {
      links[level++] = LittleEndian.getLong(node.array(), at);
    }
    return true;
  }

  long start() {
    return start;
  }

  long end() {
    return end;
  }

  /** Makes the loaded session cover these times too; it must then still touch no other. */
  void widen(long from, long to) {
    if (from < start || to > end) {
      start = Math.min(start, from);
      end = Math.max(end, to);
      store();
    }
  }

  /** Adds a session that touches no other. Its id is its start. */
  void open(long from, long to) {
    seek(from);
    Arrays.fill(handedOver, NONE);
    int height = height(from);
    for (int level = 0; level < height; level++) {
      handedOver[level] = relink(level, from);
    }
    System.arraycopy(handedOver, 0, links, 0, LEVELS);
    id = from;
    start = from;
    end = to;
    store();
  }

  void remove(long session) {
    load(session);
    System.arraycopy(links, 0, handedOver, 0, LEVELS);
    nodes.remove(keyGroup, address(session));
    seek(session);
    for (int level = height(session) - 1; level >= 0; level--) {
      relink(level, handedOver[level]);
    }
  }

  /** Loads the node with the least id above the time, and notes the way there. */
  private void seek(long micros) {
    if (!load(NONE)) {
      start = 0;
      end = 0;
    }
    for (int level = LEVELS - 1; level >= 0; level--) {
      while (links[level] != NONE && links[level] > micros) {
        load(links[level]);
      }
      path[level] = id;
    }
  }

  /** Points the path's node on this level elsewhere, and gives where it pointed. */
  private long relink(int level, long target) {
    if (id != path[level]) {
      load(path[level]);
    }
    long before = links[level];
    links[level] = target;
    store();
    return before;
  }

  private void store() {
    int height = LEVELS;
    while (height > 0 && links[height - 1] == NONE) {
      height--;
    }
    if (id == NONE && height == 0) {
      nodes.remove(keyGroup, address(id));
      return;
    }
    encoded.clear().putLong(start).putLong(end);
    for (int level = 0; level < height; level++) {
      encoded.putLong(links[level]);
    }
    nodes.put(keyGroup, address(id), encoded.view());
  }

  /**
   * Each level holds a quarter of the one below. A hash decides, so the height need not be stored.
   */
  private int height(long session) {
    return Math.min(LEVELS, 1 + Long.numberOfTrailingZeros(KeyGroups.hash(address(session))) / 2);
  }
}
