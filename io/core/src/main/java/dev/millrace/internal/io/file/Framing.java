package dev.millrace.internal.io.file;

import dev.millrace.internal.bytes.Bytes;

/** Finds where the records of a file end, for a format whose records are not simply its lines. */
public interface Framing {
  /** What {@link #measure} gives while a record's end is out of sight. */
  int UNKNOWN = -1;

  /**
   * The length of the record that starts the bytes, without any line end after it. Only a record
   * before a line end may be empty.
   *
   * @param last whether the file ends with these bytes
   */
  int measure(Bytes ahead, boolean last);

  /** Whether the file has no encoding and no lines, and its records are numbered instead. */
  boolean isBinary();
}
