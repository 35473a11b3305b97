package dev.millrace.internal.io;

/** Makes tables of one format. Found through {@link java.util.ServiceLoader}. */
public interface TableProvider {
  /** The name in {@code format: csv}, in lower case. */
  String format();

  /** Checks every option. It looks at the table only when that must supply the schema. */
  Table table(ConnectorSettings settings);
}
