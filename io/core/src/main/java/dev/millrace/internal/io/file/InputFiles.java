package dev.millrace.internal.io.file;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.function.Supplier;

/** The files that a source or a table reads, with the options that every file format has. */
public final class InputFiles {
  private static final int DEFAULT_MAX_RECORD_BYTES = 16 << 20;

  final PathOption path;
  final FileListing listing;
  private final ConnectorSettings settings;
  private final boolean isTable;
  private final Charset encoding;
  private final int maxRecordBytes;

  /** Looks into a file. */
  public interface Inspector {
    /** Returns whether the next file is needed too. */
    boolean inspect(TextFile file) throws IOException;
  }

  InputFiles(ConnectorSettings settings, boolean isTable) {
    Options options = settings.options();
    this.settings = settings;
    this.isTable = isTable;
    path = PathOption.of(settings);
    listing = new FileListing(path);
    encoding = encoding(options, options.string("charset").isPresent() ? "charset" : "encoding");
    maxRecordBytes =
        options
            .integer(LineScanner.LIMIT_OPTION, 1, BytesBuilder.MAX_BYTES / 2)
            .orElse(DEFAULT_MAX_RECORD_BYTES);
  }

  /**
   * The declared schema, or else what {@code found} gives once the inspector has seen the files. A
   * source must declare one, as in Spark, since its files change while its checkpoints stay.
   */
  public StructType schema(Inspector inspector, Supplier<StructType> found) {
    if (settings.schema() != null || !isTable) {
      return settings.requiredSchema();
    }
    settings.options().rejectUnknown();
    for (FileListing.Entry entry : listing.listFirst(true)) {
      try {
        if (!inspector.inspect(open(entry))) {
          break;
        }
      } catch (IOException failed) {
        throw path.error(
            "FAILED_READ_FILE",
            "leads to %s, which cannot be read: %s.".formatted(entry.path(), failed));
      }
    }
    StructType schema = found.get();
    if (schema.size() == 0) {
      throw path.error(
          "UNABLE_TO_INFER_SCHEMA",
          "holds no record to take columns from. Check the file, or give the table a schema.");
    }
    return schema;
  }

  TextFile open(FileListing.Entry entry) {
    return new TextFile(entry, encoding, maxRecordBytes);
  }

  private static Charset encoding(Options options, String key) {
    try {
      return Charset.forName(options.string(key).orElse("UTF-8").strip());
    } catch (IllegalArgumentException unknown) {
      throw options.invalid(key, "an encoding such as UTF-8 or windows-1252");
    }
  }
}
