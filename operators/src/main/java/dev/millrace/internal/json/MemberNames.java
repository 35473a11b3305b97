package dev.millrace.internal.json;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.state.KeyGroups;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the field for each member of an object. It expects the order that it saw last, which costs
 * one comparison, and otherwise looks the name up. Unwanted names are learnt too, up to a bound.
 */
final class MemberNames {
  private static final int MAX_LEARNT_NAMES = 256;
  private static final int MAX_LEARNT_BYTES = 128;

  private final @Nullable MemberName[] table;
  private final MemberName objectStart;
  private final MemberName stranger;
  private int learnt;

  MemberNames(Map<String, Integer> fields) {
    table = new MemberName[4 * Integer.highestOneBit(fields.size() + MAX_LEARNT_NAMES)];
    fields.forEach(
        (name, field) -> table[slot(Bytes.utf8(name))] = new MemberName(Bytes.utf8(name), field));
    // Both stand-ins are spelt as the empty name, and so must mean what that name means.
    int unnamed = fields.getOrDefault("", MemberName.UNWANTED);
    objectStart = new MemberName(new Bytes(), unnamed);
    stranger = new MemberName(new Bytes(), MemberName.UNWANTED);
    stranger.successor = objectStart;
  }

  /** What comes before an object's first member. */
  MemberName objectStart() {
    return objectStart;
  }

  /** Reads the name of the member after {@code previous}. */
  MemberName next(JsonScanner scanner, MemberName previous) {
    MemberName expected = previous.successor;
    return scanner.nextNameIs(expected) ? expected : lookUp(scanner, previous);
  }

  private MemberName lookUp(JsonScanner scanner, MemberName previous) {
    scanner.nextName();
    Bytes text = scanner.text();
    int slot = slot(text);
    MemberName found = table[slot];
    if (found == null) {
      if (learnt == MAX_LEARNT_NAMES || text.length() > MAX_LEARNT_BYTES) {
        return stranger;
      }
      found = new MemberName(text, MemberName.UNWANTED);
      table[slot] = found;
      learnt++;
    }
    previous.successor = found;
    return found;
  }

  private int slot(Bytes name) {
    int slot = (int) KeyGroups.hash(name) & (table.length - 1);
    for (MemberName held = table[slot];
        held != null && !held.text.contentEquals(name);
        held = table[slot]) {
      slot = (slot + 1) & (table.length - 1);
    }
    return slot;
  }
}
