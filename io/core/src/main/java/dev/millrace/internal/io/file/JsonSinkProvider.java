package dev.millrace.internal.io.file;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.JsonLinesWriter;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkProvider;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import dev.millrace.internal.json.JsonRowWriter;
import java.util.Set;
import java.util.TreeSet;

/** {@code format: json} as a sink: {@code *.jsonl} files in a folder. */
public final class JsonSinkProvider implements SinkProvider {
  @Override
  public String format() {
    return "json";
  }

  @Override
  public Sink create(ConnectorSettings settings) {
    JsonLinesWriter.jsonOptions(settings.options(), settings.zone());
    return new JsonSink(PathOption.of(settings));
  }

  private record JsonSink(PathOption path) implements Sink {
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
      json(input);
    }

    @Override
    public SinkRun start(SinkInput input) {
      OutputFolder folder = OutputFolder.open(path, input.flowName(), ".jsonl");
      return new SinkRun() {
        @Override
        public SinkWriter openWriter(int taskIndex, WriterContext context) {
          return new JsonLinesWriter(json(input), new PartFiles(folder, taskIndex), context);
        }

        @Override
        public void close() {
          folder.close();
        }
      };
    }

    private JsonRowWriter json(SinkInput input) {
      return new JsonRowWriter(
          input.schema(), JsonLinesWriter.jsonOptions(path.options(), input.zone()));
    }
  }
}
