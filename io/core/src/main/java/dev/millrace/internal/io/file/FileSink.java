package dev.millrace.internal.io.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.ExactlyOnce;
import dev.millrace.internal.io.LinesWriter;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** A folder of files that hold one line of text for each row. */
public final class FileSink implements Sink {
  private static final long LARGE_BYTES = 128L << 20;

  private final PathOption path;
  private final String extension;
  private final boolean exactlyOnce;
  private final Function<SinkInput, Lines> format;

  /** One task's printer, and the text that starts each of its files. */
  public record Lines(String header, LinesWriter.Printer printer) {}

  /**
   * @param format refuses rows that it cannot write
   */
  public FileSink(ConnectorSettings settings, String extension, Function<SinkInput, Lines> format) {
    this.path = PathOption.of(settings);
    this.extension = extension;
    this.exactlyOnce = ExactlyOnce.isAskedFor(settings.options());
    this.format = format;
  }

  @Override
  public String description() {
    return "FileSink[" + path.resolve(path.text()) + "]";
  }

  @Override
  public void validate(SinkInput input) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : input.schema().names()) {
      if (!names.add(name)) {
        throw new AnalysisException(
            "COLUMN_ALREADY_EXISTS",
            "The flow `%s` gives %s more than one column `%s`. Rename one with AS."
                .formatted(input.flowName(), path.options().owner(), name));
      }
    }
    requireNonNull(format.apply(input));
  }

  @Override
  public Optional<ExactlyOnce> exactlyOnce() {
    return exactlyOnce
        ? Optional.of(
            (input, flowId, interval) ->
                new PublishingRun(
                    OutputFolder.open(path, input.flowName(), extension),
                    flowId,
                    () -> format.apply(input)))
        : Optional.empty();
  }

  @Override
  public SinkRun start(SinkInput input) {
    OutputFolder folder = OutputFolder.open(path, input.flowName(), extension);
    return new SinkRun() {
      @Override
      public SinkWriter openWriter(int taskIndex, WriterContext context) {
        Lines lines = format.apply(input);
        PartFiles files =
            new PartFiles(
                number -> folder.file(taskIndex, number),
                folder.syncs(),
                lines.header(),
                LARGE_BYTES,
                finished -> {});
        return new LinesWriter(lines.printer(), files, context);
      }

      @Override
      public void close() {
        folder.close();
      }
    };
  }
}
