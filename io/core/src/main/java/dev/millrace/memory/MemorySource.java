package dev.millrace.memory;

import dev.millrace.internal.io.memory.RowLog;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a source with the format {@code memory}. Its name is the source's option {@code
 * name}, or else the source's own name. Every row is kept, so each flow reads all of them. Any
 * thread may use it.
 */
public final class MemorySource implements AutoCloseable {
  private final RowLog log;

  private MemorySource(RowLog log) {
    this.log = log;
  }

  /** The source of this name in this JVM, which is empty when first asked for. */
  public static MemorySource named(String name) {
    return new MemorySource(RowLog.ofSource(name));
  }

  /**
   * Adds one row, with a value for each column: a {@code Boolean}, {@code Number}, {@code
   * BigDecimal}, {@code String}, {@code byte[]}, {@code LocalDate}, {@code Instant} or {@code
   * LocalDateTime}; a {@code List} for an array or a struct; a {@code Map}; or null.
   */
  public MemorySource add(@Nullable Object... values) {
    log.append(Arrays.asList(values));
    return this;
  }

  /** Says that no row will follow, so flows end when they have read the last one. */
  public void end() {
    log.end();
  }

  /** Frees the name and, once no flow reads them, the rows. */
  @Override
  public void close() {
    log.forget();
  }
}
