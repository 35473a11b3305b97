package dev.millrace.internal.custom;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.row.Row;

/**
 * An entry of {@link Variables}, for tools that read a checkpoint.
 *
 * @param variable empty for a timer, whose member is its time in milliseconds
 */
public record StoredEntry(
    String variable,
    Bytes key,
    Bytes member,
    int type,
    long sequence,
    long expiryMicros,
    Bytes value) {
  public static StoredEntry of(Bytes address, Bytes stored) {
    Row parts = new Row().wrap(address);
    Entry entry = new Entry();
    entry.read(stored);
    return new StoredEntry(
        parts.getBytes(0, new Bytes()).toString(),
        parts.getBytes(1, new Bytes()),
        parts.getBytes(2, new Bytes()),
        entry.type,
        entry.sequence,
        entry.expiryMicros,
        entry.value.view());
  }

  /** Whether it only links the members of a list or a map. */
  public boolean isHead() {
    return member.length() == 0 && sequence > 0;
  }
}
