package dev.millrace.internal.runtime;

import dev.millrace.internal.runtime.metrics.Timestamps;
import dev.millrace.streaming.StreamingQueryException;
import dev.millrace.streaming.StreamingQueryListener;
import dev.millrace.streaming.StreamingQueryProgress;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a flow's recent progress and tells its listeners. */
final class Announcer {
  private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

  /** As many as Spark keeps. */
  private static final int RECENT_REPORTS = 100;

  private final Supplier<UUID> id;
  private final UUID runId = UUID.randomUUID();
  private final String name;
  private final List<StreamingQueryListener> listeners;
  private volatile List<StreamingQueryProgress> recent = List.of();

  /** The id is known only once the checkpoint has been read. */
  Announcer(Supplier<UUID> id, String name, List<StreamingQueryListener> listeners) {
    this.id = id;
    this.name = name;
    this.listeners = listeners;
  }

  UUID id() {
    return id.get();
  }

  UUID runId() {
    return runId;
  }

  List<StreamingQueryProgress> recent() {
    return recent;
  }

  void started(long nowMicros) {
    var event =
        new StreamingQueryListener.QueryStartedEvent(
            id(), runId, name, Timestamps.format(nowMicros));
    tell(listener -> listener.onQueryStarted(event));
  }

  void progressed(StreamingQueryProgress.Builder figures) {
    StreamingQueryProgress progress = figures.id(id()).runId(runId).name(name).build();
    List<StreamingQueryProgress> before = recent;
    recent =
        Stream.concat(
                before.stream().skip(before.size() < RECENT_REPORTS ? 0 : 1), Stream.of(progress))
            .toList();
    var event = new StreamingQueryListener.QueryProgressEvent(progress);
    tell(listener -> listener.onQueryProgress(event));
  }

  void terminated(@Nullable StreamingQueryException failure) {
    var event = new StreamingQueryListener.QueryTerminatedEvent(id(), runId, failure);
    tell(listener -> listener.onQueryTerminated(event));
  }

  private void tell(Consumer<StreamingQueryListener> call) {
    for (StreamingQueryListener listener : listeners) {
      try {
        call.accept(listener);
      } catch (RuntimeException fault) {
        LOG.warn("A listener of the flow `{}` threw; the flow goes on.", name, fault);
      }
    }
  }
}
