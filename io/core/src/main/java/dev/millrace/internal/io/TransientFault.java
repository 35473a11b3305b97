package dev.millrace.internal.io;

import dev.millrace.errors.MillraceException;
import org.jspecify.annotations.Nullable;

/** A fault of an outside system that may pass, so the flow restarts from its last checkpoint. */
public final class TransientFault extends MillraceException {
  private static final long serialVersionUID = 1L;

  public TransientFault(String errorClass, String detail, @Nullable Throwable cause) {
    super(errorClass, detail, cause);
  }
}
