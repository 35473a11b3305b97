package dev.millrace.internal.io.console;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.LinesWriter;
import dev.millrace.internal.io.Sink;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.io.SinkProvider;
import dev.millrace.internal.io.SinkRun;
import dev.millrace.internal.json.JsonRowWriter;
import dev.millrace.internal.options.Options;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;

/** {@code format: console}: a line of JSON on standard output for each row. */
public final class ConsoleSinkProvider implements SinkProvider {
  @Override
  public String format() {
    return "console";
  }

  @Override
  public Sink create(ConnectorSettings settings) {
    Options options = settings.options();
    // Spark's options for the table that it prints per batch. Here every row is printed whole.
    options.integer("numRows", 0, Integer.MAX_VALUE);
    options.bool("truncate", false);
    LinesWriter.jsonOptions(options, settings.zone());
    return new ConsoleSink(options);
  }

  private record ConsoleSink(Options options) implements Sink {
    @Override
    public String description() {
      return "ConsoleSink";
    }

    @Override
    public void validate(SinkInput input) {
      json(input);
    }

    @Override
    public SinkRun start(SinkInput input) {
      return (taskIndex, context) ->
          new LinesWriter(json(input)::write, new Console(System.out), context);
    }

    private JsonRowWriter json(SinkInput input) {
      return new JsonRowWriter(input.schema(), LinesWriter.jsonOptions(options, input.zone()));
    }
  }

  private record Console(PrintStream out) implements LinesWriter.Target {
    @Override
    public void append(Bytes lines) {
      out.write(lines.array(), lines.offset(), lines.length());
      if (out.checkError()) { // This also flushes.
        throw new MillraceException(
            "CONSOLE_CLOSED",
            "Standard output takes no more rows: its reader has gone, or its disk is full.");
      }
    }

    @Override
    public CompletableFuture<Void> sync() {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void close() {}
  }
}
