package dev.millrace.errors;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A mistake in a query, an option or a pipeline, found before anything runs. */
public final class AnalysisException extends MillraceException {
  private static final long serialVersionUID = 1L;

  private final transient @Nullable Place place;

  public AnalysisException(String errorClass, String detail) {
    this(errorClass, detail, null, null);
  }

  private AnalysisException(
      String errorClass, String detail, @Nullable Place place, @Nullable Throwable cause) {
    super(errorClass, detail, cause);
    this.place = place;
  }

  public Optional<Place> getPlace() {
    return Optional.ofNullable(place);
  }

  /** This mistake at the given place, unless it already has one, which is then the more exact. */
  public AnalysisException at(@Nullable Place where) {
    return place != null || where == null
        ? this
        : new AnalysisException(getErrorClass(), getDetail(), where, this);
  }

  @Override
  public String getMessage() {
    String message = "[" + getErrorClass() + "] " + getDetail();
    return place instanceof Place.InText text ? message + "\n" + text.excerpt() : message;
  }
}
