package dev.millrace;

import dev.millrace.internal.planner.FlowConf;
import java.time.Duration;
import java.util.Map;

/** Says whether a flow runs on, and how often it takes a checkpoint. Rows never wait for it. */
public final class Trigger {
  private final boolean continuous;
  private final Map<String, String> settings;

  private Trigger(boolean continuous, Map<String, String> settings) {
    this.continuous = continuous;
    this.settings = settings;
  }

  /** Runs until stopped, with a checkpoint every {@code pipelines.trigger.interval}. */
  public static Trigger realTime() {
    return new Trigger(true, Map.of());
  }

  /** Runs until stopped, with a checkpoint at this interval, such as {@code 5 minutes}. */
  public static Trigger realTime(String checkpointInterval) {
    return new Trigger(true, Map.of(FlowConf.TRIGGER_INTERVAL, checkpointInterval));
  }

  /** Runs until stopped, with a checkpoint at this interval. */
  public static Trigger realTime(Duration checkpointInterval) {
    return realTime(checkpointInterval.toMillis() + " milliseconds");
  }

  /** Processes what the sources hold now, closes every window and ends. */
  public static Trigger availableNow() {
    return new Trigger(false, Map.of());
  }

  boolean isContinuous() {
    return continuous;
  }

  Map<String, String> settings() {
    return settings;
  }
}
