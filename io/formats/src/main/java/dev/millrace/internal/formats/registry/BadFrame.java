package dev.millrace.internal.formats.registry;

/** A record's header is missing or names no schema, which makes the record malformed. */
public final class BadFrame extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The problem is a clause that completes "The record is malformed: ". */
  public BadFrame(String problem) {
    super(problem, null, false, false);
  }
}
