package dev.millrace.internal.io;

/** Makes sources of one format. Found through {@link java.util.ServiceLoader}. */
public interface SourceProvider {
  /** The name in {@code format: kafka}, in lower case. */
  String format();

  /** Checks every option, and touches nothing outside the process. */
  Source create(ConnectorSettings settings);
}
