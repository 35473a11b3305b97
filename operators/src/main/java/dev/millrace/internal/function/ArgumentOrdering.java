package dev.millrace.internal.function;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.row.Ordering;

/** Scratch that orders values of the type of a call's first argument. */
public final class ArgumentOrdering extends Ordering {
  public ArgumentOrdering(CallSite site) {
    super(TypeErrors.requireOrderable(site.name(), site.argumentType(0)));
  }
}
