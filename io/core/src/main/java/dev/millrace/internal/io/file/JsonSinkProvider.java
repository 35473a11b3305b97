package dev.millrace.internal.io.file;

import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.LinesWriter;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkProvider;
import dev.millrace.internal.json.JsonRowWriter;

/** {@code format: json} as a sink: {@code *.jsonl} files in a folder. */
public final class JsonSinkProvider implements SinkProvider {
  @Override
  public String format() {
    return "json";
  }

  @Override
  public Sink create(ConnectorSettings settings) {
    LinesWriter.jsonOptions(settings.options(), settings.zone());
    return new FileSink(
        settings,
        ".jsonl",
        input ->
            new FileSink.Lines(
                "",
                new JsonRowWriter(
                        input.schema(), LinesWriter.jsonOptions(settings.options(), input.zone()))
                    ::write));
  }
}
