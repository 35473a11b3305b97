package dev.millrace.internal.runtime.task;

import dev.millrace.internal.checkpoint.TaskState;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.operator.SideOutput;
import dev.millrace.internal.operator.StateSpec;
import dev.millrace.internal.physical.Step;
import dev.millrace.internal.runtime.shuffle.Outlet;
import dev.millrace.internal.runtime.shuffle.Waker;
import java.util.List;
import java.util.Map;

/** What one task is connected to. */
public interface Wiring {
  /** The task's number in the whole flow. */
  int taskNumber();

  /** The task's number in its stage. */
  int taskIndex();

  Waker waker();

  /** Restores the task's share of a state, which is closed when the flow ends. */
  TaskState openState(StateSpec spec);

  /** Makes a ring to each task of the step's stage, in their order. */
  List<Outlet> connect(Step.Shuffle step);

  SinkRun sinkRun(Step.Write step);

  Map<SideOutput, SinkRun> sideRuns();

  /** Has this run when the flow ends, after the task's thread, in reverse order of the calls. */
  void onClose(Runnable close);
}
