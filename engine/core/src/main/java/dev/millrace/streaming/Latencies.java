package dev.millrace.streaming;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How long rows took since the previous report. */
public final class Latencies {
  private final @Nullable Percentiles processingLatencyMs;
  private final @Nullable Percentiles sourceQueuingLatencyMs;
  private final @Nullable Percentiles e2eLatencyMs;

  private Latencies(Builder builder) {
    processingLatencyMs = builder.processingLatencyMs;
    sourceQueuingLatencyMs = builder.sourceQueuingLatencyMs;
    e2eLatencyMs = builder.e2eLatencyMs;
  }

  /** Starts an empty report; for the engine, and for tests of a listener. */
  public static Builder builder() {
    return new Builder();
  }

  /** From being read to being handed to the sink. Null when no row was measured. */
  public @Nullable Percentiles processingLatencyMs() {
    return processingLatencyMs;
  }

  /** From being appended to the source to being first read. Null when no row was measured. */
  public @Nullable Percentiles sourceQueuingLatencyMs() {
    return sourceQueuingLatencyMs;
  }

  /** From being produced to being acknowledged by the sink. Null when no row was measured. */
  public @Nullable Percentiles e2eLatencyMs() {
    return e2eLatencyMs;
  }

  /** One line of JSON, with Spark's field names. */
  public String json() {
    return ProgressJson.compact(fields());
  }

  public String prettyJson() {
    return ProgressJson.pretty(fields());
  }

  @Override
  public String toString() {
    return prettyJson();
  }

  Map<String, @Nullable Object> fields() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put(
        "processingLatencyMs", processingLatencyMs == null ? null : processingLatencyMs.fields());
    fields.put(
        "sourceQueuingLatencyMs",
        sourceQueuingLatencyMs == null ? null : sourceQueuingLatencyMs.fields());
    fields.put("e2eLatencyMs", e2eLatencyMs == null ? null : e2eLatencyMs.fields());
    return fields;
  }

  /** Collects the fields; those left out are zero or empty. */
  public static final class Builder {
    private @Nullable Percentiles processingLatencyMs;
    private @Nullable Percentiles sourceQueuingLatencyMs;
    private @Nullable Percentiles e2eLatencyMs;

    private Builder() {}

    public Builder processingLatencyMs(@Nullable Percentiles value) {
      processingLatencyMs = value;
      return this;
    }

    public Builder sourceQueuingLatencyMs(@Nullable Percentiles value) {
      sourceQueuingLatencyMs = value;
      return this;
    }

    public Builder e2eLatencyMs(@Nullable Percentiles value) {
      e2eLatencyMs = value;
      return this;
    }

    public Latencies build() {
      return new Latencies(this);
    }
  }
}
