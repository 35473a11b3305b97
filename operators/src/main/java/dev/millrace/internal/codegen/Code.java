package dev.millrace.internal.codegen;

/**
 * The Java source of one value. After the statements have run, the two expressions may be used any
 * number of times, {@code value} only where {@code isNull} is false.
 */
record Code(String statements, String isNull, String value) {
  static final String NEVER = "false";

  boolean isNullable() {
    return !isNull.equals(NEVER);
  }

  /** The statements, then {@code body} unless the value is NULL. */
  String ifPresent(String body) {
    return isNullable()
        ? "%sif (!%s) {\n%s}\n".formatted(statements, isNull, body)
        : statements + body;
  }

  Code withValue(String newValue) {
    return new Code(statements, isNull, newValue);
  }
}
