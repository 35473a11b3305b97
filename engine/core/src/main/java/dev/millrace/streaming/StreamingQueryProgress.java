package dev.millrace.streaming;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a flow did since its previous report. Reports come every few seconds, within a batch too.
 */
public final class StreamingQueryProgress {
  private final UUID id;
  private final UUID runId;
  private final @Nullable String name;
  private final String timestamp;
  private final long batchId;
  private final long batchDuration;
  private final long numInputRows;
  private final double inputRowsPerSecond;
  private final double processedRowsPerSecond;
  private final Map<String, Long> durationMs;
  private final Map<String, String> eventTime;
  private final List<StateOperatorProgress> stateOperators;
  private final List<SourceProgress> sources;
  private final SinkProgress sink;
  private final Latencies latencies;

  private StreamingQueryProgress(Builder builder) {
    id = builder.id;
    runId = builder.runId;
    name = builder.name;
    timestamp = builder.timestamp;
    batchId = builder.batchId;
    batchDuration = builder.batchDuration;
    numInputRows = builder.numInputRows;
    inputRowsPerSecond = builder.inputRowsPerSecond;
    processedRowsPerSecond = builder.processedRowsPerSecond;
    durationMs = builder.durationMs;
    eventTime = builder.eventTime;
    stateOperators = builder.stateOperators;
    sources = builder.sources;
    sink = builder.sink;
    latencies = builder.latencies;
  }

  /** Starts an empty report; for the engine, and for tests of a listener. */
  public static Builder builder() {
    return new Builder();
  }

  /** Stays the same across restarts from one checkpoint location. */
  public UUID id() {
    return id;
  }

  /** New at each start. */
  public UUID runId() {
    return runId;
  }

  public @Nullable String name() {
    return name;
  }

  /** ISO 8601 in UTC, such as {@code 2026-01-01T10:00:00.000Z}. */
  public String timestamp() {
    return timestamp;
  }

  /** The long-running batch; each checkpoint ends one. */
  public long batchId() {
    return batchId;
  }

  /** Milliseconds that this report covers. */
  public long batchDuration() {
    return batchDuration;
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

  public Map<String, Long> durationMs() {
    return durationMs;
  }

  /** {@code avg}, {@code max}, {@code min} and {@code watermark}; empty without a watermark. */
  public Map<String, String> eventTime() {
    return eventTime;
  }

  public List<StateOperatorProgress> stateOperators() {
    return stateOperators;
  }

  public List<SourceProgress> sources() {
    return sources;
  }

  public SinkProgress sink() {
    return sink;
  }

  public Latencies latencies() {
    return latencies;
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
    fields.put("id", id.toString());
    fields.put("runId", runId.toString());
    fields.put("name", name);
    fields.put("timestamp", timestamp);
    fields.put("batchId", batchId);
    fields.put("batchDuration", batchDuration);
    fields.put("numInputRows", numInputRows);
    fields.put("inputRowsPerSecond", inputRowsPerSecond);
    fields.put("processedRowsPerSecond", processedRowsPerSecond);
    fields.put("durationMs", durationMs);
    fields.put("eventTime", eventTime);
    fields.put(
        "stateOperators", stateOperators.stream().map(StateOperatorProgress::fields).toList());
    fields.put("sources", sources.stream().map(SourceProgress::fields).toList());
    fields.put("sink", sink.fields());
    fields.put("latencies", latencies.fields());
    return fields;
  }

  /** Collects the fields; those left out are zero or empty. */
  public static final class Builder {
    private UUID id = new UUID(0, 0);
    private UUID runId = new UUID(0, 0);
    private @Nullable String name;
    private String timestamp = "";
    private long batchId;
    private long batchDuration;
    private long numInputRows;
    private double inputRowsPerSecond;
    private double processedRowsPerSecond;
    private Map<String, Long> durationMs = Map.of();
    private Map<String, String> eventTime = Map.of();
    private List<StateOperatorProgress> stateOperators = List.of();
    private List<SourceProgress> sources = List.of();
    private SinkProgress sink = SinkProgress.builder().build();
    private Latencies latencies = Latencies.builder().build();

    private Builder() {}

    public Builder id(UUID value) {
      id = value;
      return this;
    }

    public Builder runId(UUID value) {
      runId = value;
      return this;
    }

    public Builder name(@Nullable String value) {
      name = value;
      return this;
    }

    public Builder timestamp(String value) {
      timestamp = value;
      return this;
    }

    public Builder batchId(long value) {
      batchId = value;
      return this;
    }

    public Builder batchDuration(long value) {
      batchDuration = value;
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

    public Builder durationMs(Map<String, Long> value) {
      durationMs = Collections.unmodifiableMap(new LinkedHashMap<>(value));
      return this;
    }

    public Builder eventTime(Map<String, String> value) {
      eventTime = Collections.unmodifiableMap(new LinkedHashMap<>(value));
      return this;
    }

    public Builder stateOperators(List<StateOperatorProgress> value) {
      stateOperators = List.copyOf(value);
      return this;
    }

    public Builder sources(List<SourceProgress> value) {
      sources = List.copyOf(value);
      return this;
    }

    public Builder sink(SinkProgress value) {
      sink = value;
      return this;
    }

    public Builder latencies(Latencies value) {
      latencies = value;
      return this;
    }

    public StreamingQueryProgress build() {
      return new StreamingQueryProgress(this);
    }
  }
}
