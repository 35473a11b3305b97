package dev.millrace.internal.pipelinefile;

import dev.millrace.errors.MillraceException;

/** A mistake in a pipeline file. Its message starts with {@code file:line:column}. */
public final class PipelineFileException extends MillraceException {
  private static final long serialVersionUID = 1L;

  private final String place;
  private final String excerpt;

  PipelineFileException(String place, String errorClass, String detail, String excerpt) {
    super(errorClass, detail);
    this.place = place;
    this.excerpt = excerpt;
  }

  @Override
  public String getMessage() {
    return "%s: [%s] %s%s".formatted(place, getErrorClass(), getDetail(), excerpt);
  }
}
