package dev.millrace.streaming;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one source read since the previous report. */
public final class SourceProgress {
  private final String description;
  private final @Nullable String startOffset;
  private final @Nullable String endOffset;
  private final @Nullable String latestOffset;
  private final long numInputRows;
  private final double inputRowsPerSecond;
  private final double processedRowsPerSecond;
  private final Map<String, String> metrics;

  private SourceProgress(Builder builder) {
    description = builder.description;
    startOffset = builder.startOffset;
    endOffset = builder.endOffset;
    latestOffset = builder.latestOffset;
    numInputRows = builder.numInputRows;
    inputRowsPerSecond = builder.inputRowsPerSecond;
    processedRowsPerSecond = builder.processedRowsPerSecond;
    metrics = builder.metrics;
  }

  /** Starts an empty report; for the engine, and for tests of a listener. */
  public static Builder builder() {
    return new Builder();
  }

  public String description() {
    return description;
  }

  /** JSON: where the previous report ended. */
  public @Nullable String startOffset() {
    return startOffset;
  }

  /** JSON: how far the flow has read. */
  public @Nullable String endOffset() {
    return endOffset;
  }

  /** JSON: the end of the source; null when it is not known. */
  public @Nullable String latestOffset() {
    return latestOffset;
  }

  public long numInputRows() {
    return numInputRows;
  }

  public double inputRowsPerSecond() {
    return inputRowsPerSecond;
  }

  public double processedRowsPerSecond() {
    return processedRowsPerSecond;
  }

  public Map<String, String> metrics() {
    return metrics;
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
    fields.put("description", description);
    fields.put("startOffset", ProgressJson.nested(startOffset));
    fields.put("endOffset", ProgressJson.nested(endOffset));
    fields.put("latestOffset", ProgressJson.nested(latestOffset));
    fields.put("numInputRows", numInputRows);
    fields.put("inputRowsPerSecond", inputRowsPerSecond);
    fields.put("processedRowsPerSecond", processedRowsPerSecond);
    fields.put("metrics", metrics);
    return fields;
  }

  /** Collects the fields; those left out are zero or empty. */
  public static final class Builder {
    private String description = "";
    private @Nullable String startOffset;
    private @Nullable String endOffset;
    private @Nullable String latestOffset;
    private long numInputRows;
    private double inputRowsPerSecond;
    private double processedRowsPerSecond;
    private Map<String, String> metrics = Map.of();

    private Builder() {}

    public Builder description(String value) {
      description = value;
      return this;
    }

    public Builder startOffset(@Nullable String value) {
      startOffset = value;
      return this;
    }

    public Builder endOffset(@Nullable String value) {
      endOffset = value;
      return this;
    }

    public Builder latestOffset(@Nullable String value) {
      latestOffset = value;
      return this;
    }

    public Builder numInputRows(long value) {
      numInputRows = value;
      return this;
    }

    public Builder inputRowsPerSecond(double value) {
      inputRowsPerSecond = value;
      return this;
    }

    public Builder processedRowsPerSecond(double value) {
      processedRowsPerSecond = value;
      return this;
    }

    public Builder metrics(Map<String, String> value) {
      metrics = Collections.unmodifiableMap(new LinkedHashMap<>(value));
      return this;
    }

    public SourceProgress build() {
      return new SourceProgress(this);
    }
  }
}
