package dev.millrace.internal.function;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.time.Zone;

/** Scratch that holds the session's time zone in the form that does not allocate. */
public final class SessionZone {
  private final Zone zone;

  public SessionZone(CallSite site) {
    zone = Zone.of(site.zone());
  }

  public Zone get() {
    return zone;
  }
}
