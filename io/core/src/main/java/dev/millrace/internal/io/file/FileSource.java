package dev.millrace.internal.io.file;

import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceOffsets;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.SourceRun;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.StructType;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Files of lines in any format, read one after another by one task. */
final class FileSource implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(FileSource.class);

  private final String format;
  private final StructType schema;
  private final LineParser.Factory parsers;
  private final PathOption path;
  private final FileListing listing;
  private final InputFiles input;

  FileSource(String format, InputFiles input, FileProvider.Layout layout) {
    this.format = format;
    this.schema = layout.schema();
    this.parsers = layout.parsers();
    this.input = input;
    this.path = input.path;
    this.listing = input.listing;
    Options options = path.options();
    for (String key : List.of("maxFilesPerTrigger", "maxBytesPerTrigger")) {
      options
          .string(key)
          .ifPresent(
              unused ->
                  LOG.warn(
                      "The option `{}` of {} has no effect in Millrace.", key, options.owner()));
    }
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public String description() {
    return "FileStreamSource[" + path.resolve(path.text()) + "]";
  }

  @Override
  public String identity() {
    return format + ":" + path.text();
  }

  @Override
  public int taskCount() {
    return 1;
  }

  @Override
  public SourceRun start(@Nullable Map<String, String> restored, int taskCount, boolean bounded) {
    return new Run(restored == null ? Map.of() : restored, listing.listFirst(bounded), bounded);
  }

  private final class Run implements SourceRun {
    private final Map<String, String> start;
    private final List<FileListing.Entry> first;
    private final boolean bounded;

    Run(Map<String, String> start, List<FileListing.Entry> first, boolean bounded) {
      this.start = start;
      this.first = first;
      this.bounded = bounded;
    }

    @Override
    public Map<String, String> startPositions() {
      return start;
    }

    @Override
    public SourceReader openReader(int taskIndex, ReaderContext context) {
      return new FilesReader(
          path.options().owner(),
          first,
          bounded ? null : listing,
          start,
          input::open,
          parsers,
          context);
    }

    @Override
    public SourceOffsets offsets(Map<String, String> from, Map<String, String> to) {
      return new SourceOffsets(summary(from), summary(to), null, Map.of());
    }

    @Override
    public Predicate<Map<String, String>> available() {
      List<FileListing.Entry> files = bounded ? first : listing.list();
      return positions ->
          files.stream()
              .allMatch(
                  file ->
                      FilePosition.parse(positions.get(file.name())).size() >= file.size()
                          || !Files.exists(file.path()));
    }

    private String summary(Map<String, String> positions) {
      long bytes =
          positions.values().stream().mapToLong(text -> FilePosition.parse(text).offset()).sum();
      return "{\"files\":" + positions.size() + ",\"bytes\":" + bytes + "}";
    }
  }
}
