package dev.millrace.internal.operator;

/** The kinds of rows that a flow can write to a sink other than its target. */
public enum SideOutput {
  DEAD_LETTERS,
  LATE_ROWS
}
