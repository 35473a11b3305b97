package dev.millrace.internal.custom;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;

/** Walks the live members of a list or a map, which may be changed meanwhile. */
public final class Members {
  private final Variables variables;
  private final Bytes name;
  private final Entry entry = new Entry();
  private final BytesBuilder member = new BytesBuilder();
  private final BytesBuilder behind = new BytesBuilder();
  private long sequence;
  private long behindSequence;

  Members(Variables variables, Bytes name) {
    this.variables = variables;
    this.name = name;
  }

  /** Moves to the next member; false at the end. */
  public boolean advance() {
    long passed = sequence;
    if (!resume()) {
      return false;
    }
    while (entry.next.length() > 0) {
      behind.clear().append(member.view());
      behindSequence = sequence;
      member.clear().append(entry.next.view());
      variables.load(name, member.view(), entry);
      sequence = entry.sequence;
      if (sequence > passed && variables.isLive(entry)) {
        return true;
      }
    }
    return false;
  }

  public Bytes member() {
    return member.view();
  }

  public Bytes value() {
    return entry.value.view();
  }

  /** Loads the current member or, if that was removed, the one before it, or else the head. */
  private boolean resume() {
    if (isStillThere()) {
      return true;
    }
    member.clear().append(behind.view());
    sequence = behindSequence;
    if (isStillThere()) {
      return true;
    }
    member.clear();
    return isStillThere();
  }

  private boolean isStillThere() {
    return variables.load(name, member.view(), entry)
        && (member.length() == 0 || entry.sequence == sequence);
  }
}
