package dev.millrace.streaming;

import dev.millrace.errors.MillraceException;

/** The failure that ended a running flow. It keeps the error class of its cause. */
public final class StreamingQueryException extends MillraceException {
  private static final long serialVersionUID = 1L;

  public StreamingQueryException(String flowName, Throwable cause) {
    super(
        cause instanceof MillraceException known ? known.getErrorClass() : "STREAM_FAILED",
        "The flow `%s` failed: %s"
            .formatted(
                flowName, cause instanceof MillraceException known ? known.getDetail() : cause),
        cause);
  }
}
