package dev.millrace.internal.runtime.task;

import dev.millrace.internal.row.Row;
import java.util.List;

/** Hands everything to several nodes in turn. */
final class FanOut implements Node {
  private final Node[] branches;

  FanOut(List<Node> branches) {
    this.branches = branches.toArray(Node[]::new);
  }

  @Override
  public void emit(Row row) {
    for (Node branch : branches) {
      branch.emit(row);
    }
  }

  @Override
  public boolean advance(long watermarkMicros, boolean idle) {
    boolean done = true;
    for (Node branch : branches) {
      done &= branch.advance(watermarkMicros, idle);
    }
    return done;
  }
}
