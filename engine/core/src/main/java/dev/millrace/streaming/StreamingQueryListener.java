package dev.millrace.streaming;

import dev.millrace.errors.MillraceException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Hears of flows starting, reporting and ending. It is never called on a thread that handles rows.
 */
public abstract class StreamingQueryListener {
  public void onQueryStarted(QueryStartedEvent event) {}

  public void onQueryProgress(QueryProgressEvent event) {}

  public void onQueryTerminated(QueryTerminatedEvent event) {}

  /** A flow has started. */
  public static final class QueryStartedEvent {
    private final UUID id;
    private final UUID runId;
    private final String name;
    private final String timestamp;

    public QueryStartedEvent(UUID id, UUID runId, String name, String timestamp) {
      this.id = id;
      this.runId = runId;
      this.name = name;
      this.timestamp = timestamp;
    }

    public UUID id() {
      return id;
    }

    public UUID runId() {
      return runId;
    }

    public String name() {
      return name;
    }

    /** ISO 8601 in UTC. */
    public String timestamp() {
      return timestamp;
    }
  }

  /** A flow has made a report. */
  public static final class QueryProgressEvent {
    private final StreamingQueryProgress progress;

    public QueryProgressEvent(StreamingQueryProgress progress) {
      this.progress = progress;
    }

    public StreamingQueryProgress progress() {
      return progress;
    }
  }

  /** A flow has ended. */
  public static final class QueryTerminatedEvent {
    private final UUID id;
    private final UUID runId;
    private final @Nullable StreamingQueryException failure;

    /** The failure is null after a clean stop. */
    public QueryTerminatedEvent(UUID id, UUID runId, @Nullable StreamingQueryException failure) {
      this.id = id;
      this.runId = runId;
      this.failure = failure;
    }

    public UUID id() {
      return id;
    }

    public UUID runId() {
      return runId;
    }

    /** The failure's message; empty after a clean stop. */
    public Optional<String> exception() {
      return Optional.ofNullable(failure).map(Throwable::getMessage);
    }

    public Optional<String> errorClassOnException() {
      return Optional.ofNullable(failure).map(MillraceException::getErrorClass);
    }
  }
}
