package dev.millrace.memory;

import dev.millrace.internal.io.memory.RowLog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows written to a sink with the format {@code memory}. Its name is the sink's option {@code
 * name}, or else the sink's own name. Any thread may use it.
 */
public final class MemorySink implements AutoCloseable {
  private final RowLog log;

  private MemorySink(RowLog log) {
    this.log = log;
  }

  /** The sink of this name in this JVM, which is empty when first asked for. */
  public static MemorySink named(String name) {
    return new MemorySink(RowLog.ofSink(name));
  }

  /** Every row so far, in the order written, with values as {@link MemorySource#add} takes them. */
  public List<List<@Nullable Object>> rows() {
    return log.snapshot();
  }

  /** Frees the name and, once no flow writes them, the rows. */
  @Override
  public void close() {
    log.forget();
  }
}
