package dev.millrace.streaming;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the sink wrote since the previous report. */
public final class SinkProgress {
  private final String description;
  private final long numOutputRows;
  private final Map<String, String> metrics;

  private SinkProgress(Builder builder) {
    description = builder.description;
    numOutputRows = builder.numOutputRows;
    metrics = builder.metrics;
  }

  /** Starts an empty report; for the engine, and for tests of a listener. */
  public static Builder builder() {
    return new Builder();
  }

  public String description() {
    return description;
  }

  public long numOutputRows() {
    return numOutputRows;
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
    fields.put("numOutputRows", numOutputRows);
    fields.put("metrics", metrics);
    return fields;
  }

  /** Collects the fields; those left out are zero or empty. */
  public static final class Builder {
    private String description = "";
    private long numOutputRows;
    private Map<String, String> metrics = Map.of();

    private Builder() {}

    public Builder description(String value) {
      description = value;
      return this;
    }

    public Builder numOutputRows(long value) {
      numOutputRows = value;
      return this;
    }

    public Builder metrics(Map<String, String> value) {
      metrics = Collections.unmodifiableMap(new LinkedHashMap<>(value));
      return this;
    }

    public SinkProgress build() {
      return new SinkProgress(this);
    }
  }
}
