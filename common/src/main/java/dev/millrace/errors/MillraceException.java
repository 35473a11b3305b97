package dev.millrace.errors;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause, the place and the fix, so no stack trace is needed. */
public class MillraceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String errorClass;
  private final String detail;

  public MillraceException(String errorClass, String detail) {
    this(errorClass, detail, null);
  }

  public MillraceException(String errorClass, String detail, @Nullable Throwable cause) {
    super("[" + errorClass + "] " + detail, cause);
    this.errorClass = errorClass;
    this.detail = detail;
  }

  /** Spark's error class where it has one, such as {@code CAST_INVALID_INPUT}; else our own. */
  public final String getErrorClass() {
    return errorClass;
  }

  /** The message without its error class. */
  public final String getDetail() {
    return detail;
  }
}
