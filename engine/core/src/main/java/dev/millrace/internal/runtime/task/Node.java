package dev.millrace.internal.runtime.task;

import dev.millrace.internal.operator.Output;

/** A step of the plan, made for one task. */
interface Node extends Output {
  /**
   * Passes the watermark through this node and all after it. Returns false while work remains; it
   * is then called again, before any further row. Repeating a watermark does no harm.
   */
  boolean advance(long watermarkMicros, boolean idle);
}
