package dev.millrace.internal.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.kafka.Periodic;
import dev.millrace.internal.kafka.Topics;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits how far a flow has read to a consumer group, for lag monitors. Nothing reads it back, so
 * a failure is only logged. The group is never joined, and the broker refuses the commit while it
 * has members.
 */
final class GroupOffsets {
  private static final Logger LOG = LoggerFactory.getLogger(GroupOffsets.class);
  private static final Duration BETWEEN_COMMITS = Duration.ofSeconds(1);
  private static final Duration PATIENCE_AT_THE_END = Duration.ofSeconds(2);

  private record Progress(String group, Map<TopicPartition, Long> offsets) {}

  private final ClientSettings client;
  private final Topics topics;
  private final Periodic commits;
  private volatile @Nullable Progress latest;

  /** An idle flow commits too, or the broker would let its offsets expire. */
  private final AtomicBoolean due = new AtomicBoolean();

  private @Nullable Progress committed;
  private boolean failing;

  GroupOffsets(ClientSettings client, Topics topics) {
    this.client = client;
    this.topics = topics;
    this.commits = Periodic.start("millrace-kafka-group", BETWEEN_COMMITS, this::commitIfDue);
  }

  /** Never waits. */
  void offer(String group, Map<TopicPartition, Long> offsets) {
    if (!offsets.isEmpty()) {
      latest = new Progress(group, offsets);
      due.set(true);
    }
  }

  /** Ends the commits; with a last one, if the cluster is thought to be there. */
  void close(boolean reachable) {
    commits.close();
    synchronized (this) {
      if (reachable && !failing && !Objects.equals(latest, committed)) {
        try {
          commit(PATIENCE_AT_THE_END);
        } catch (InterruptException hurried) {
          LOG.debug("The last commit of {} was not waited for.", client.owner());
        }
      }
    }
  }

  private void commitIfDue() {
    if (due.getAndSet(false)) {
      commit(client.patience());
    }
  }

  private synchronized void commit(Duration patience) {
    Progress progress = requireNonNull(latest);
    try {
      topics.commit(progress.group(), progress.offsets(), patience);
      committed = progress;
      failing = false;
    } catch (MillraceException fault) {
      if (!failing) {
        String advice =
            fault instanceof TransientFault
                ? ""
                : " The group must have no members, and the client needs the right to read it.";
        LOG.warn(
            "The consumer group `{}` does not show the progress of {}. {}{} The flow is not affected; an empty `kafka.group.id` turns the commits off.",
            progress.group(),
            client.owner(),
            fault.getDetail(),
            advice);
      }
      failing = true;
    }
  }
}
