package dev.millrace.internal.io;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.json.JsonOptions;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.Row;
import java.time.ZoneId;
import java.util.concurrent.CompletableFuture;
import org.agrona.collections.LongArrayList;

/** Writes each row as a line of text, and hands on only whole lines. */
public final class LinesWriter implements SinkWriter {
  private static final int FULL_BYTES = 1 << 16;

  /** Where the lines go. */
  public interface Target {
    void append(Bytes lines);

    /** Completes when everything appended so far is safe. */
    CompletableFuture<Void> sync();

    void close();
  }

  /** Appends a row's line, without its end. */
  public interface Printer {
    void print(Row row, BytesBuilder out);
  }

  private final Printer printer;
  private final Target target;
  private final WriterContext context;
  private final BytesBuilder lines = new BytesBuilder();
  private final LongArrayList producedMicros = new LongArrayList();

  /** Length of the complete lines; more is there only if a row failed halfway. */
  private int whole;

  public LinesWriter(Printer printer, Target target, WriterContext context) {
    this.printer = printer;
    this.target = target;
    this.context = context;
  }

  /** Reads the JSON options of a sink, and checks that they keep a row on one line. */
  public static JsonOptions jsonOptions(Options options, ZoneId zone) {
    JsonOptions json = JsonOptions.forWriting(options, zone);
    if (json.pretty()) {
      throw options.invalid("pretty", "false, since each row is one line");
    }
    return json;
  }

  @Override
  public void write(Row row) {
    printer.print(row, lines);
    whole = lines.append('\n').length();
    producedMicros.addLong(context.origin().producedMicros());
    if (whole >= FULL_BYTES) {
      flush();
    }
  }

  @Override
  public void flush() {
    if (whole == 0) {
      return;
    }
    lines.setLength(whole);
    target.append(lines.view());
    lines.clear();
    whole = 0;
    for (int i = 0; i < producedMicros.size(); i++) {
      context.acknowledged(producedMicros.getLong(i), 1);
    }
    producedMicros.clear();
  }

  @Override
  public CompletableFuture<Void> barrier(long checkpointId) {
    flush();
    return target.sync();
  }

  @Override
  public void close() {
    target.close();
  }
}
