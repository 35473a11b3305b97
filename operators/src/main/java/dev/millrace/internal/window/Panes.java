package dev.millrace.internal.window;

/**
 * Cuts time at the start and the end of every window, so that a window is a run of whole panes. A
 * slide is one pane, or two if windows end between two starts.
 */
public final class Panes {
  private final WindowGrid grid;
  private final long cutMicros;
  private final int perSlide;
  private final long perWindow;

  public Panes(WindowGrid grid) {
    this.grid = grid;
    cutMicros = grid.size() % grid.slide();
    perSlide = cutMicros == 0 ? 1 : 2;
    perWindow = grid.size() / grid.slide() * perSlide + perSlide - 1;
  }

  /** The time at which a pane begins. */
  public long start(long pane) {
    return grid.start(Math.floorDiv(pane, perSlide)) + Math.floorMod(pane, perSlide) * cutMicros;
  }

  long perWindow() {
    return perWindow;
  }

  /** The pane of a time, given the last window that holds it. */
  long of(long micros, long lastWindow) {
    return first(lastWindow) + (micros - grid.start(lastWindow) < cutMicros ? 0 : perSlide - 1);
  }

  long first(long window) {
    return window * perSlide;
  }

  /** The pane after the window's last. */
  long end(long window) {
    return first(window) + perWindow;
  }
}
