package dev.millrace.internal.json;

/** What a JSON value starts with. */
public enum JsonToken {
  OBJECT,
  ARRAY,
  STRING,
  /** A number with neither a fraction nor an exponent. */
  INTEGER,
  FRACTION,
  /** A bare NaN or infinity. */
  NON_FINITE,
  TRUE,
  FALSE,
  NULL,
  /** No value: the text is malformed. */
  ERROR;

  public boolean isContainer() {
    return this == OBJECT || this == ARRAY;
  }

  public boolean isNumber() {
    return this == INTEGER || this == FRACTION;
  }
}
