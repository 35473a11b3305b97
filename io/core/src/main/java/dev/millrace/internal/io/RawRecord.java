package dev.millrace.internal.io;

/** The fields of a row that holds a record as its source has it. Those that it lacks are NULL. */
public final class RawRecord {
  public static final int KEY = 0;
  public static final int VALUE = 1;
  public static final int LINE = 2;
  public static final int WIDTH = 3;

  private RawRecord() {}
}
