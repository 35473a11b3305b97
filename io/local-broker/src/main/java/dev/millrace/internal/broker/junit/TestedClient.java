package dev.millrace.internal.broker.junit;

import static java.util.Objects.requireNonNull;

import java.util.Locale;

/** The two values of {@code millrace.kafka.client} that leave no choice. */
public enum TestedClient {
  DIRECT("DirectReader", "DirectWriter"),
  STOCK("ConsumerReader", "ProducerWriter");

  /** An option of a connector, a key of a flow, and a system property. */
  public static final String KEY = "millrace.kafka.client";

  private final String reader;
  private final String writer;

  TestedClient(String reader, String writer) {
    this.reader = reader;
    this.writer = writer;
  }

  /** The one that {@link OnBothClients} is running. */
  public static TestedClient current() {
    return valueOf(
        requireNonNull(System.getProperty(KEY), "The test needs @OnBothClients.")
            .toUpperCase(Locale.ROOT));
  }

  public String value() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The name of the class that reads. */
  public String reader() {
    return reader;
  }

  /** The name of the class that writes, outside transactions. */
  public String writer() {
    return writer;
  }
}
