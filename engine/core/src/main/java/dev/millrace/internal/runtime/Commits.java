package dev.millrace.internal.runtime;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.checkpoint.Checkpoint;
import dev.millrace.internal.checkpoint.CheckpointStore;
import dev.millrace.internal.checkpoint.SealedState;
import dev.millrace.internal.checkpoint.StartFrom;
import dev.millrace.internal.io.CommittingRun;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.physical.FlowPlan;
import dev.millrace.internal.physical.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a flow's checkpoints in step with the commits of its exactly-once sink. A checkpoint is
 * made durable first and committed second, so the sink's last commit always names one that exists.
 */
final class Commits implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Commits.class);

  private final CheckpointStore store;
  private final FlowPlan plan;
  private final Function<StartFrom, Optional<Checkpoint>> recovery;
  private final Optional<Step.Write> write;
  private @Nullable CommittingRun run;
  private long committedId;

  Commits(
      CheckpointStore store, FlowPlan plan, Function<StartFrom, Optional<Checkpoint>> recovery) {
    this.store = store;
    this.plan = plan;
    this.recovery = recovery;
    this.write =
        plan.stages().stream()
            .flatMap(stage -> stage.allSteps().stream())
            .filter(Step.Write.class::isInstance)
            .map(Step.Write.class::cast)
            .filter(step -> step.sink().exactlyOnce().isPresent())
            .findAny();
  }

  /** Recovers the checkpoint that the output stands at, unless the user has chosen another. */
  Checkpoint recover(StartFrom start) {
    Optional<Checkpoint> found = recovery.apply(start);
    Checkpoint checkpoint = found.orElse(new Checkpoint(0, Map.of(), Map.of()));
    boolean automatic = found.isPresent() && start instanceof StartFrom.Newest;
    if (write.isEmpty()) {
      // The sink was exactly-once until now, and nobody can say whether these rows came out.
      Long fallbackId = checkpoint.fallbackId();
      return fallbackId == null ? checkpoint : settle(automatic ? goBack(fallbackId) : checkpoint);
    }
    try {
      CommittingRun sink = startSink(write.get());
      if (automatic) {
        // Also before the take-over, so that a stale run gives up without fencing the live one.
        refuseIfBehind(checkpoint, sink.lastCommit());
      }
      sink.takeOver();
      OptionalLong lastCommit = sink.lastCommit();
      if (automatic) {
        checkpoint = namedBy(lastCommit, checkpoint);
      }
      if (found.isEmpty() || !isLatest(checkpoint) || lastCommit.orElse(-1) > checkpoint.id()) {
        checkpoint = settle(checkpoint);
      }
      if (lastCommit.orElse(-1) != checkpoint.id()) {
        sink.commit(checkpoint.id());
      }
      committedId = checkpoint.id();
      return checkpoint;
    } catch (RuntimeException | Error fault) {
      close();
      throw fault;
    }
  }

  /** The run of this step's sink, if that is the exactly-once one. */
  Optional<SinkRun> runOf(Step.Write step) {
    return write.filter(step::equals).map(same -> run);
  }

  /** Returns once the checkpoint is durable, and its rows are committed. */
  void publish(Checkpoint checkpoint, List<SealedState> sealed, boolean last) {
    if (run == null) {
      store.publish(checkpoint, sealed);
      return;
    }
    store.publish(
        new Checkpoint(
            checkpoint.id(), checkpoint.positions(), checkpoint.watermarks(), committedId),
        sealed);
    run.commit(checkpoint.id());
    committedId = checkpoint.id();
    if (last) {
      settle(checkpoint); // A stopped flow may outlast the sink's memory of its commit.
    }
  }

  @Override
  public void close() {
    if (run != null) {
      run.close();
    }
  }

  private CommittingRun startSink(Step.Write step) {
    if (plan.settings().checkpointLocation() == null) {
      throw new AnalysisException(
          "CHECKPOINT_LOCATION_REQUIRED",
          "The flow `%s` writes exactly-once, which commits at checkpoints, but has nowhere to keep them. Give it a checkpoint location."
              .formatted(plan.name()));
    }
    run =
        step.sink()
            .exactlyOnce()
            .orElseThrow()
            .start(step.input(), store.flowId(), plan.settings().checkpointInterval());
    return run;
  }

  private Checkpoint namedBy(OptionalLong lastCommit, Checkpoint newest) {
    refuseIfBehind(newest, lastCommit);
    Long fallbackId = newest.fallbackId();
    if (fallbackId == null
        ? lastCommit.isPresent() || isLatest(newest)
        : lastCommit.orElse(-1) == newest.id()) {
      return newest;
    }
    if (fallbackId != null && lastCommit.orElse(-1) == fallbackId) {
      return goBack(fallbackId);
    }
    throw new MillraceException(
        "COMMIT_UNKNOWN",
        ("%s no longer knows how far the flow `%s` had committed when it last failed: the record has expired or was deleted, or the destination has changed."
                + " Look at the output, and choose with `--from-checkpoint %2$s=ID`: %3$s.")
            .formatted(
                description(),
                plan.name(),
                fallbackId == null || !isLatest(newest)
                    ? "%d may repeat rows".formatted(requireNonNullElse(fallbackId, newest.id()))
                    : "%d may repeat the last interval's rows, and %d may lose them"
                        .formatted(fallbackId, newest.id())));
  }

  private void refuseIfBehind(Checkpoint newest, OptionalLong lastCommit) {
    if (lastCommit.orElse(-1) > newest.id()) {
      throw new MillraceException(
          "CHECKPOINT_BEHIND_OUTPUT",
          ("%s has committed the rows of the flow `%s` up to checkpoint %d, which is damaged or missing. The newest good one is %4$d, and starting there would write rows twice."
                  + " Restore checkpoint %3$d, or accept the duplicates with `--from-checkpoint %2$s=%4$d`.")
              .formatted(description(), plan.name(), lastCommit.getAsLong(), newest.id()));
    }
  }

  private Checkpoint goBack(long id) {
    LOG.info(
        "The flow `{}` resumes from checkpoint {}, the last that its sink is known to have committed.",
        plan.name(),
        id);
    return recovery.apply(new StartFrom.Exactly(id)).orElseThrow();
  }

  /** Publishes the same point again under a new id, as one that waits for no commit. */
  private Checkpoint settle(Checkpoint checkpoint) {
    Checkpoint settled =
        new Checkpoint(store.nextId(), checkpoint.positions(), checkpoint.watermarks());
    store.publish(settled, List.of());
    return settled;
  }

  private boolean isLatest(Checkpoint checkpoint) {
    return checkpoint.id() + 1 == store.nextId();
  }

  private String description() {
    return write.orElseThrow().sink().description();
  }
}
