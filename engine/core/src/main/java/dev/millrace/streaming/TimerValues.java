package dev.millrace.streaming;

/** The time during a call of users' code, in milliseconds since 1970. */
public interface TimerValues {
  long getCurrentProcessingTimeInMs();

  /** 0 before the first watermark, and the end of the year 9999 once a finite input has ended. */
  long getCurrentWatermarkInMs();
}
