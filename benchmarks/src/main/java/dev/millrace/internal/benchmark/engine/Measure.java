package dev.millrace.internal.benchmark.engine;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A kind of trial. */
public enum Measure {
  /** A backlog, as fast as the engine can. */
  DRAIN(0),
  LATENCY(5_000),
  FAST(50_000),
  /** No input after the first output. */
  IDLE(0);

  private final int rate;

  Measure(int rate) {
    this.rate = rate;
  }

  /** Payments that are sent each second while the engine runs. */
  public int rate() {
    return rate;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
