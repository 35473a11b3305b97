package dev.millrace.internal.io;

/** Makes sinks of one format. Found through {@link java.util.ServiceLoader}. */
public interface SinkProvider {
  /** The name in {@code format: kafka}, in lower case. */
  String format();

  /** Checks every option, and touches nothing outside the process. */
  Sink create(ConnectorSettings settings);
}
