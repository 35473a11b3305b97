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
  private Checkpoint restored = new Checkpoint(0, Map.of(), Map.of());
  private OptionalLong lastCommit = OptionalLong.empty();
  private boolean rewound;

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

  /**
   * Recovers the checkpoint that the output stands at, unless the user has chosen another. No
   * checkpoint is written or given up before {@link #begin}.
   */
  Checkpoint recover(StartFrom start) {
    Optional<Checkpoint> found = recovery.apply(start);
    restored = found.orElse(restored);
    boolean automatic = found.isPresent() && start instanceof StartFrom.Newest;
    if (write.isEmpty()) {
      if (automatic && !isLatest(restored)) {
        LOG.warn(
            "The flow `{}` starts from an older checkpoint, so some output may be repeated.",
            plan.name());
      }
      // The sink was exactly-once until now, and nobody can say whether these rows came out.
      Long fallbackId = restored.fallbackId();
      rewound = found.isPresent() && (fallbackId != null || !(automatic || isLatest(restored)));
      if (automatic && fallbackId != null) {
        restored = goBack(fallbackId);
      }
      return restored;
    }
    try {
      CommittingRun sink = startSink(write.get());
      if (automatic) {
        // Also before the take-over, so that a stale run gives up without fencing the live one.
        refuseIfBehind(restored, sink.lastCommit());
      }
      sink.takeOver();
      lastCommit = sink.lastCommit();
      if (automatic) {
        restored = namedBy(lastCommit, restored);
      } else {
        refuseIfUncommitted(restored);
      }
      return restored;
    } catch (RuntimeException | Error fault) {
      close();
      throw fault;
    }
  }

  /** Commits the starting point. Called once the sources are open, and before any writer is. */
  void begin() {
    if (run == null) {
      return;
    }
    boolean stands = isLatest(restored) && lastCommit.orElse(-1) <= restored.id();
    committedId = stands ? restored.id() : settle(restored).id();
    if (lastCommit.orElse(-1) != committedId) {
      run.commit(committedId);
    }
  }

  /**
   * Whether a restart would resume elsewhere, unless a checkpoint is taken before the first row.
   */
  boolean isRewound() {
    return rewound;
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

  private void refuseIfUncommitted(Checkpoint chosen) {
    Long fallbackId = chosen.fallbackId();
    if (fallbackId != null && lastCommit.orElse(-1) == fallbackId) {
      throw new MillraceException(
          "CHECKPOINT_AHEAD_OF_OUTPUT",
          ("%s never committed checkpoint %d of the flow `%s`, so starting there would lose the rows since checkpoint %d."
                  + " Start without choosing a checkpoint, or with `--from-checkpoint %3$s=%4$d`.")
              .formatted(description(), chosen.id(), plan.name(), fallbackId));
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
