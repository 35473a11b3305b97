package dev.millrace.internal.operator;

/** What operators count, for the progress reports. */
public enum Metric {
  STATE_ROWS_UPDATED,
  STATE_ROWS_REMOVED,
  ROWS_DROPPED_BY_WATERMARK,
  MALFORMED_RECORDS
}
