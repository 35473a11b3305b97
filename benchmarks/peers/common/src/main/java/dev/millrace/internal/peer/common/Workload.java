package dev.millrace.internal.peer.common;

/**
 * A query, as far as the peers need to know it.
 *
 * @param windowMillis the length of a window, or 0 if there is none
 */
public record Workload(Kind kind, long windowMillis) {
  /** How far the watermark stays behind the latest event. */
  public static final long DELAY_MILLIS = 4_000;

  /** A window ends this often. */
  public static final long SLIDE_MILLIS = 1_000;

  public static final int LARGE_AMOUNT = 500;

  public enum Kind {
    FILTER,
    SUM,
    WINDOW,
    ENRICH
  }

  static Workload named(String name) {
    return switch (name) {
      case "filter" -> new Workload(Kind.FILTER, 0);
      case "sum", "sum-500k", "sum-5m" -> new Workload(Kind.SUM, 0);
      case "window" -> new Workload(Kind.WINDOW, 5_000);
      case "window-long" -> new Workload(Kind.WINDOW, 50_000);
      case "enrich" -> new Workload(Kind.ENRICH, SLIDE_MILLIS);
      default -> throw new IllegalArgumentException("No peer has a workload named " + name + ".");
    };
  }

  /** The output field that holds the grouping key. */
  public String groupField() {
    return kind == Kind.ENRICH ? "region" : "user_id";
  }
}
