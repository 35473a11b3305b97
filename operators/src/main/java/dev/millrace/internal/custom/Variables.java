package dev.millrace.internal.custom;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.state.KeyedState;
import dev.millrace.internal.state.StateTable;
import dev.millrace.internal.state.TimerQueue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The state variables of all keys of a task, seen through the selected key. An entry is addressed
 * by variable, key and member. All share one table, so those of a variable that is no longer
 * declared still expire.
 */
public final class Variables {
  /** Part of the state's layout. */
  public static final int FORMAT_VERSION = 1;

  /** Timers that never fire, whose keys are the signatures that types were declared with. */
  public static final String SIGNATURES = "signatures";

  private static final int EXPIRIES_PER_CALL = 256;

  private final OperatorContext context;
  private final StateTable table;
  private final TimerQueue expiries;
  private final Counter updated;
  private final Counter removed;
  private final BytesBuilder key = new BytesBuilder();
  private final RowWriter address = new RowWriter();
  private final Row parts = new Row();
  private final Bytes part = new Bytes();
  private final Bytes expiredName = new Bytes();
  private final BytesBuilder position = new BytesBuilder();
  private final Entry entry = new Entry();
  private final Entry neighbour = new Entry();
  private int keyGroup;

  Variables(OperatorContext context) {
    this.context = context;
    this.table = context.state().table("variables");
    this.expiries = context.state().timers("expiries");
    this.updated = context.counter(Metric.STATE_ROWS_UPDATED);
    this.removed = context.counter(Metric.STATE_ROWS_REMOVED);
  }

  /** The lone value, valid until the next call; null if there is none or it has expired. */
  public @Nullable Bytes get(Variable variable) {
    return get(variable, Entry.HEAD);
  }

  /** The same for a member of a map. */
  public @Nullable Bytes get(Variable variable, Bytes member) {
    return load(variable.name(), member, entry) && isLive(entry) ? entry.value.view() : null;
  }

  /** Sets the lone value. */
  public void set(Variable variable, Bytes value) {
    if (!load(variable.name(), Entry.HEAD, entry)) {
      entry.reset(variable.type());
    }
    write(variable, Entry.HEAD, value);
  }

  /** Sets a member, which is not empty. A new one goes last, and so does one that had expired. */
  public void put(Variable variable, Bytes member, Bytes value) {
    Bytes name = variable.name();
    boolean present = load(name, member, entry);
    if (present && !isLive(entry)) {
      drop(name, member);
      present = false;
    }
    if (!present) {
      entry.reset(variable.type());
      if (!load(name, Entry.HEAD, neighbour)) {
        neighbour.reset(variable.type());
      }
      entry.sequence = ++neighbour.sequence;
      entry.previous.append(neighbour.previous.view());
      neighbour.previous.clear().append(member);
      store(name, Entry.HEAD, neighbour);
      link(name, entry.previous.view(), neighbour.next, member);
    }
    write(variable, member, value);
  }

  /** Adds to the end of a list. */
  public void append(Variable variable, Bytes value) {
    long last = load(variable.name(), Entry.HEAD, entry) ? entry.sequence : 0;
    put(variable, position.clear().putLong(last + 1).view(), value);
  }

  public void remove(Variable variable, Bytes member) {
    if (load(variable.name(), member, entry)) {
      drop(variable.name(), member);
    }
  }

  /** Removes all that the variable holds for the key. */
  public void clear(Variable variable) {
    clear(variable.name());
  }

  /** The members of a list or a map, oldest first. */
  public Members members(Variable variable) {
    return new Members(this, variable.name());
  }

  /**
   * Keeps the text behind a fingerprint, so that tools can read entries without the user's code.
   */
  public void keepSignature(String signature) {
    KeyedState state = context.state();
    state.timers(SIGNATURES).register(state.keyGroups().first(), 0, Bytes.utf8(signature));
  }

  /** The fingerprint of each variable that has entries. Reads the whole table. */
  public Map<String, Integer> storedTypes() {
    Map<String, Integer> types = new HashMap<>();
    table.forEach(
        (group, stored, value) -> {
          entry.read(value);
          types.put(parts.wrap(stored).getBytes(0, part).toString(), entry.type);
        });
    return types;
  }

  /** Removes a variable for every key. Reads the whole table. */
  public void delete(Bytes name) {
    List<byte[]> keys = new ArrayList<>();
    table.forEach(
        (group, stored, value) -> {
          parts.wrap(stored);
          if (parts.getBytes(0, part).contentEquals(name)
              && parts.getBytes(2, part).length() == 0) {
            keys.add(parts.getBytes(1, part).toArray());
          }
        });
    for (byte[] each : keys) {
      select(Bytes.of(each));
      clear(name);
    }
  }

  void select(Bytes newKey) {
    key.clear().append(newKey);
    keyGroup = KeyGroups.of(newKey);
  }

  Bytes key() {
    return key.view();
  }

  int keyGroup() {
    return keyGroup;
  }

  /** Grows with every change. */
  long changes() {
    return updated.get() + removed.get();
  }

  long nextExpiryMicros() {
    return expiries.nextTime();
  }

  /** Frees a bounded number of expired entries, and leaves another key selected. */
  void expire(long nowMicros) {
    for (int i = 0; i < EXPIRIES_PER_CALL && expiries.nextTime() <= nowMicros; i++) {
      parts.wrap(expiries.poll());
      select(parts.getBytes(1, part));
      Bytes name = parts.getBytes(0, expiredName);
      Bytes member = parts.getBytes(2, part);
      load(name, member, entry);
      entry.timerMicros = Entry.NEVER;
      if (entry.expiryMicros <= nowMicros) {
        drop(name, member);
      } else {
        schedule(name, member);
        store(name, member, entry);
      }
    }
  }

  boolean load(Bytes name, Bytes member, Entry into) {
    return into.read(table.get(keyGroup, address(name, member)));
  }

  boolean isLive(Entry loaded) {
    return loaded.expiryMicros > context.nowMicros();
  }

  private void clear(Bytes name) {
    while (load(name, Entry.HEAD, entry)) {
      Bytes first = position.clear().append(entry.next.view()).view();
      load(name, first, entry);
      drop(name, first);
    }
  }

  private void write(Variable variable, Bytes member, Bytes value) {
    entry.value.clear().append(value);
    entry.expiryMicros =
        variable.ttlMicros() == 0 || variable.ttlMicros() >= Entry.NEVER - context.nowMicros()
            ? Entry.NEVER
            : context.nowMicros() + variable.ttlMicros();
    schedule(variable.name(), member);
    store(variable.name(), member, entry);
    updated.increment();
  }

  private void schedule(Bytes name, Bytes member) {
    if (entry.expiryMicros < entry.timerMicros) {
      cancelTimer(name, member);
      entry.timerMicros = entry.expiryMicros;
      expiries.register(keyGroup, entry.timerMicros, address(name, member));
    }
  }

  private void cancelTimer(Bytes name, Bytes member) {
    if (entry.timerMicros != Entry.NEVER) {
      expiries.delete(keyGroup, entry.timerMicros, address(name, member));
    }
  }

  /** Removes the loaded entry, and the head with the last member. */
  private void drop(Bytes name, Bytes member) {
    cancelTimer(name, member);
    table.remove(keyGroup, address(name, member));
    removed.increment();
    if (entry.previous.length() > 0 || entry.next.length() > 0) {
      link(name, entry.previous.view(), neighbour.next, entry.next.view());
      link(name, entry.next.view(), neighbour.previous, entry.previous.view());
    } else if (member.length() > 0) {
      table.remove(keyGroup, address(name, Entry.HEAD));
    }
  }

  /** Points a member at another; {@code link} is one of the two of {@link #neighbour}. */
  private void link(Bytes name, Bytes member, BytesBuilder link, Bytes target) {
    load(name, member, neighbour);
    link.clear().append(target);
    store(name, member, neighbour);
  }

  private void store(Bytes name, Bytes member, Entry changed) {
    table.put(keyGroup, address(name, member), changed.encode());
  }

  private Bytes address(Bytes name, Bytes member) {
    return address
        .start(3)
        .setBytes(0, name)
        .setBytes(1, key.view())
        .setBytes(2, member)
        .finish()
        .bytes();
  }
}
