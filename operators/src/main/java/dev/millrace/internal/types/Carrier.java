package dev.millrace.internal.types;

/** How values of a type are held in Java, and so which accessor of a row reads them. */
public enum Carrier {
  BOOLEAN,
  /** TINYINT, SMALLINT, INT, DATE (days since 1970), year-month intervals (months) and VOID. */
  INT,
  /** BIGINT, both timestamps (microseconds since 1970) and day-time intervals (microseconds). */
  LONG,
  FLOAT,
  DOUBLE,
  DECIMAL,
  /** STRING (UTF-8, not necessarily valid) and BINARY. */
  BYTES,
  /** Structs, arrays and maps. A map's keys and values alternate. */
  ROW
}
