package dev.millrace.internal.io;

import java.util.OptionalLong;

/**
 * A run whose rows stay hidden until they are committed, together with a checkpoint's id. That id
 * decides where the flow resumes, so a run never has to finish the transaction of another.
 *
 * <p>The engine calls {@link #takeOver}, commits the checkpoint that it starts from, and only then
 * opens writers. After that, each checkpoint passes every writer's barrier, is made durable, and is
 * committed, before the next begins. A writer goes on after its barrier, and those rows belong to
 * the next commit. Closing commits nothing.
 */
public interface CommittingRun extends SinkRun {
  /** The id in the flow's last commit, if the destination has one. Final after a take-over. */
  OptionalLong lastCommit();

  /** Keeps earlier runs from committing, finishes what they committed, and drops the rest. */
  void takeOver();

  /**
   * Durably commits the id and the rows before its barriers: both or neither. Ids only grow. If it
   * throws, the outcome may be either, and the run is closed. Writers run meanwhile.
   */
  void commit(long checkpointId);
}
