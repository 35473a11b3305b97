package dev.millrace.internal.function;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.row.Canonicalizer;
import dev.millrace.internal.row.Value;

/** Gives equal SQL values equal bytes, for one call site. */
public final class CanonicalForm {
  private final Canonicalizer canonicalizer;

  public CanonicalForm(CallSite site) {
    canonicalizer = new Canonicalizer(site.type());
  }

  public static Value canonical(Value value, @Scratch CanonicalForm form) {
    return form.canonicalizer.apply(value);
  }
}
