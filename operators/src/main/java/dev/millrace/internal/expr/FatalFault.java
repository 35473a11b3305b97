package dev.millrace.internal.expr;

import dev.millrace.errors.MillraceException;
import org.jspecify.annotations.Nullable;

/** A fault of the user's code as a whole. No row is to blame, so none becomes a dead letter. */
public final class FatalFault extends MillraceException {
  private static final long serialVersionUID = 1L;

  public FatalFault(String errorClass, String detail, @Nullable Throwable cause) {
    super(errorClass, detail, cause);
  }
}
