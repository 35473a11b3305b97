package dev.millrace.internal.kafka;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs which class really reads or writes. The tests that run on both clients go by these lines.
 */
public final class ClientLog {
  private static final Logger LOG = LoggerFactory.getLogger(ClientLog.class);

  private ClientLog() {}

  public static <T> T opened(T readerOrWriter, String owner) {
    LOG.debug("Opened a {} for {}.", readerOrWriter.getClass().getSimpleName(), owner);
    return readerOrWriter;
  }
}
