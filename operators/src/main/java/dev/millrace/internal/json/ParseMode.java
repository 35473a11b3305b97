package dev.millrace.internal.json;

/** What becomes of a malformed record. */
public enum ParseMode {
  /** It keeps the fields that could be read; the others are NULL. */
  PERMISSIVE,
  /** It gives no row. */
  DROPMALFORMED,
  /** It is an error. */
  FAILFAST
}
