package dev.millrace.streaming;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of one operator, summed over its tasks. */
public final class StateOperatorProgress {
  private final String operatorName;
  private final long numRowsTotal;
  private final long numRowsUpdated;
  private final long numRowsRemoved;
  private final long commitTimeMs;
  private final long memoryUsedBytes;
  private final long numRowsDroppedByWatermark;
  private final long numShufflePartitions;
  private final Map<String, Long> customMetrics;

  private StateOperatorProgress(Builder builder) {
    operatorName = builder.operatorName;
    numRowsTotal = builder.numRowsTotal;
    numRowsUpdated = builder.numRowsUpdated;
    numRowsRemoved = builder.numRowsRemoved;
    commitTimeMs = builder.commitTimeMs;
    memoryUsedBytes = builder.memoryUsedBytes;
    numRowsDroppedByWatermark = builder.numRowsDroppedByWatermark;
    numShufflePartitions = builder.numShufflePartitions;
    customMetrics = builder.customMetrics;
  }

  /** Starts an empty report; for the engine, and for tests of a listener. */
  public static Builder builder() {
    return new Builder();
  }

  public String operatorName() {
    return operatorName;
  }

  public long numRowsTotal() {
    return numRowsTotal;
  }

  /** Since the previous report. */
  public long numRowsUpdated() {
    return numRowsUpdated;
  }

  /** Since the previous report. */
  public long numRowsRemoved() {
    return numRowsRemoved;
  }

  public long commitTimeMs() {
    return commitTimeMs;
  }

  public long memoryUsedBytes() {
    return memoryUsedBytes;
  }

  public long numRowsDroppedByWatermark() {
    return numRowsDroppedByWatermark;
  }

  public long numShufflePartitions() {
    return numShufflePartitions;
  }

  public Map<String, Long> customMetrics() {
    return customMetrics;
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
    fields.put("operatorName", operatorName);
    fields.put("numRowsTotal", numRowsTotal);
    fields.put("numRowsUpdated", numRowsUpdated);
    fields.put("numRowsRemoved", numRowsRemoved);
    fields.put("commitTimeMs", commitTimeMs);
    fields.put("memoryUsedBytes", memoryUsedBytes);
    fields.put("numRowsDroppedByWatermark", numRowsDroppedByWatermark);
    fields.put("numShufflePartitions", numShufflePartitions);
    fields.put("customMetrics", customMetrics);
    return fields;
  }

  /** Collects the fields; those left out are zero or empty. */
  public static final class Builder {
    private String operatorName = "";
    private long numRowsTotal;
    private long numRowsUpdated;
    private long numRowsRemoved;
    private long commitTimeMs;
    private long memoryUsedBytes;
    private long numRowsDroppedByWatermark;
    private long numShufflePartitions;
    private Map<String, Long> customMetrics = Map.of();

    private Builder() {}

    public Builder operatorName(String value) {
      operatorName = value;
      return this;
    }

    public Builder numRowsTotal(long value) {
      numRowsTotal = value;
      return this;
    }

    public Builder numRowsUpdated(long value) {
      numRowsUpdated = value;
      return this;
    }

    public Builder numRowsRemoved(long value) {
      numRowsRemoved = value;
      return this;
    }

    public Builder commitTimeMs(long value) {
      commitTimeMs = value;
      return this;
    }

    public Builder memoryUsedBytes(long value) {
      memoryUsedBytes = value;
      return this;
    }

    public Builder numRowsDroppedByWatermark(long value) {
      numRowsDroppedByWatermark = value;
      return this;
    }

    public Builder numShufflePartitions(long value) {
      numShufflePartitions = value;
      return this;
    }

    public Builder customMetrics(Map<String, Long> value) {
      customMetrics = Collections.unmodifiableMap(new LinkedHashMap<>(value));
      return this;
    }

    public StateOperatorProgress build() {
      return new StateOperatorProgress(this);
    }
  }
}
