package dev.millrace.internal.function;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.row.Ordering;

/** Scratch that orders the elements, or the keys of a map, of a call's first argument. */
public final class ElementOrdering extends Ordering {
  public ElementOrdering(CallSite site) {
    super(TypeErrors.requireOrderable(site.name(), site.elementType(0)));
  }
}
