package dev.millrace.internal.function;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.time.Zone;
import dev.millrace.internal.types.AtomicType;

/** Scratch that holds the session's time zone, or UTC if the first argument is a TIMESTAMP_NTZ. */
public final class ArgumentZone {
  private final Zone zone;

  public ArgumentZone(CallSite site) {
    zone = site.argumentType(0) == AtomicType.TIMESTAMP_NTZ ? Zone.UTC : Zone.of(site.zone());
  }

  public Zone get() {
    return zone;
  }
}
