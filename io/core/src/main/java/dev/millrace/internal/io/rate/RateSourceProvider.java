package dev.millrace.internal.io.rate;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceProvider;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.options.Durations;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code format: rate}: Spark's columns {@code timestamp} and {@code value}. */
public final class RateSourceProvider implements SourceProvider {
  private static final String ROWS = "millrace.rows";
  private static final StructType SCHEMA =
      StructType.EMPTY.add("timestamp", AtomicType.TIMESTAMP).add("value", AtomicType.BIGINT);

  @Override
  public String format() {
    return "rate";
  }

  @Override
  public Source create(ConnectorSettings settings) {
    settings.rejectSchema(SCHEMA);
    Options options = settings.options();
    Schedule schedule =
        new Schedule(options.number("rowsPerSecond", 1, 1_000_000_000).orElse(1L), rampUp(options));
    return new RateSource(
        options.owner(),
        schedule,
        options.integer("numPartitions", 1, 1024).orElse(1),
        options.number(ROWS, 0, Long.MAX_VALUE / 2).orElse(Long.MAX_VALUE));
  }

  private static Duration rampUp(Options options) {
    String text = options.string("rampUpTime").orElse("0").strip();
    return Durations.parse(text.matches("\\d+") ? text + "s" : text)
        .filter(length -> !length.isNegative())
        .orElseThrow(() -> options.invalid("rampUpTime", "a length of time such as `10s`"));
  }

  private record RateSource(String owner, Schedule schedule, int taskCount, long rows)
      implements Source {
    @Override
    public StructType schema() {
      return SCHEMA;
    }

    @Override
    public String description() {
      return "RateStream[rowsPerSecond=%d, numPartitions=%d]"
          .formatted(schedule.rowsPerSecond(), taskCount);
    }

    @Override
    public String identity() {
      return "rate";
    }

    @Override
    public SourceRun start(@Nullable Map<String, String> restored, int tasks, boolean bounded) {
      if (bounded && rows == Long.MAX_VALUE) {
        throw new AnalysisException(
            "UNBOUNDED_SOURCE",
            "A rate source never ends. Set `continuous: true`, or give %s the option `%s`."
                .formatted(owner, ROWS));
      }
      if (restored != null && restored.size() != tasks) {
        throw new AnalysisException(
            "RATE_PARTITIONS_CHANGED",
            "The checkpoint of %s has %d partitions. Set `numPartitions` to that, or use a new checkpoint location."
                .formatted(owner, restored.size()));
      }
      return new RateRun(schedule, rows, tasks, restored == null ? Map.of() : restored);
    }
  }
}
