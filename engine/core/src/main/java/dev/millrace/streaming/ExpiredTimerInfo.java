package dev.millrace.streaming;

/** The timer that has fired. */
public interface ExpiredTimerInfo {
  /** The time that it was registered for, in milliseconds since 1970. */
  long getExpiryTimeInMs();
}
