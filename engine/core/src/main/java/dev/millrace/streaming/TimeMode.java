package dev.millrace.streaming;

/** What the timers of a stateful processor, or the timeouts of a group, are compared with. */
public enum TimeMode {
  /** There are no timers. */
  NONE,
  /** The wall clock. Timers fire on time, whether or not rows arrive. */
  PROCESSING_TIME,
  /** The watermark, which the input must have. Late rows are dropped. */
  EVENT_TIME
}
