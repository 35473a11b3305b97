package dev.millrace.internal.io.file;

import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.SourceProvider;
import dev.millrace.internal.io.Table;
import dev.millrace.internal.io.TableProvider;
import dev.millrace.internal.types.StructType;

/** A file format, which can be read both as a source and as a table. */
public abstract class FileProvider implements SourceProvider, TableProvider {
  /** The columns of the files, and how each file is parsed. */
  public record Layout(StructType schema, LineParser.Factory parsers) {}

  /** Reads the format's own options, all of them before it asks the files for a schema. */
  protected abstract Layout layout(ConnectorSettings settings, InputFiles files);

  @Override
  public final Source create(ConnectorSettings settings) {
    InputFiles files = new InputFiles(settings, false);
    return new FileSource(format(), files, layout(settings, files));
  }

  @Override
  public final Table table(ConnectorSettings settings) {
    InputFiles files = new InputFiles(settings, true);
    return new FileTable(format(), files, layout(settings, files));
  }
}
