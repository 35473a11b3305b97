package dev.millrace.internal.formats.csv;

/** The characters that give a CSV record its shape. {@link #NONE} switches one off. */
record Dialect(String separator, char quote, char escape) {
  static final char NONE = '\0';
}
