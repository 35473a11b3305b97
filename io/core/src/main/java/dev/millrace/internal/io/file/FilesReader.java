package dev.millrace.internal.io.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.Doorbell;
import dev.millrace.internal.io.RawRecord;
import dev.millrace.internal.io.ReaderContext;
import dev.millrace.internal.io.RecordPlace;
import dev.millrace.internal.io.SourceReader;
import dev.millrace.internal.io.Split;
import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.zip.ZipException;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads files in turn. Together they are one split, so the watermark runs on from file to file; a
 * row's offset holds its file's number above its line's.
 */
final class FilesReader implements SourceReader {
  private static final Logger LOG = LoggerFactory.getLogger(FilesReader.class);
  private static final int LINE_BITS = 36;
  private static final long LEAST_PAUSE_NANOS = Duration.ofMillis(200).toNanos();

  /** A large folder is listed less often, so that watching it stays near 1% of a core. */
  private static final int PAUSE_PER_LISTING_TIME = 100;

  private static final long LONGEST_PAUSE_NANOS = Duration.ofSeconds(5).toNanos();

  /** How long a file must lie unchanged before half a record at its end counts as malformed. */
  private static final long ABANDONED_MILLIS = Duration.ofMinutes(1).toMillis();

  private final String owner;
  private final @Nullable FileListing followed;
  private final Function<FileListing.Entry, TextFile> texts;
  private final LineParser.Factory parsers;
  private final ReaderContext context;
  private final Counter malformed;
  private final int split;
  private final Doorbell doorbell = new Doorbell();
  private final Map<String, FilePosition> positions = new HashMap<>();
  private final Deque<FileListing.Entry> waiting = new ArrayDeque<>();
  private final Map<Path, Integer> fileNumbers = new ConcurrentHashMap<>();
  private final Set<Path> warnedOf = new HashSet<>();
  private @Nullable OpenFile current;
  private long nextListingNanos = System.nanoTime();
  private @Nullable Bytes currentLine;
  private boolean ended;

  /** With nothing {@code followed}, it ends after the first files. */
  FilesReader(
      String owner,
      List<FileListing.Entry> first,
      @Nullable FileListing followed,
      Map<String, String> start,
      Function<FileListing.Entry, TextFile> texts,
      LineParser.Factory parsers,
      ReaderContext context) {
    this.owner = owner;
    this.followed = followed;
    this.texts = texts;
    this.parsers = parsers;
    this.context = context;
    this.malformed = context.counter(dev.millrace.internal.operator.Metric.MALFORMED_RECORDS);
    this.split = context.register(new Split("files", this::place));
    start.forEach((name, text) -> positions.put(name, FilePosition.parse(text)));
    enqueue(first);
  }

  @Override
  public int poll(int maxRows) {
    if (ended) {
      return 0;
    }
    if (followed != null && !hasWork() && System.nanoTime() - nextListingNanos >= 0) {
      long before = System.nanoTime();
      enqueue(followed.list());
      long pause = (System.nanoTime() - before) * PAUSE_PER_LISTING_TIME;
      nextListingNanos = before + Math.min(LONGEST_PAUSE_NANOS, Math.max(LEAST_PAUSE_NANOS, pause));
    }
    int rows = hasWork() ? read(maxRows) : 0;
    context.setCaughtUp(split, !hasWork());
    if (followed == null && !hasWork()) {
      ended = true;
      context.finish(split);
    }
    return rows;
  }

  @Override
  public void await(long timeoutNanos) {
    if (!hasWork()) {
      doorbell.await(
          followed == null
              ? timeoutNanos
              : Math.min(timeoutNanos, nextListingNanos - System.nanoTime()));
    }
  }

  @Override
  public void wakeup() {
    doorbell.ring();
  }

  @Override
  public void copyRecord(RowWriter into) {
    if (currentLine != null) {
      into.setBytes(RawRecord.LINE, currentLine);
    }
  }

  @Override
  public boolean isEnded() {
    return ended;
  }

  @Override
  public Map<String, String> positions() {
    Map<String, String> all = new HashMap<>();
    positions.forEach((name, position) -> all.put(name, position.text()));
    if (current != null) {
      all.put(current.entry.name(), current.position(FilePosition.UNFINISHED, 0).text());
    }
    return all;
  }

  @Override
  public void close() {
    if (current != null) {
      CloseHelper.quietClose(current.lines);
      current = null;
    }
  }

  private boolean hasWork() {
    return current != null || !waiting.isEmpty();
  }

  private void enqueue(List<FileListing.Entry> files) {
    files.stream().filter(file -> !positionOf(file).isAtEndOf(file)).forEach(waiting::add);
  }

  private FilePosition positionOf(FileListing.Entry file) {
    return positions.getOrDefault(file.name(), FilePosition.START);
  }

  private int read(int maxRows) {
    FileListing.Entry entry = current != null ? current.entry : waiting.remove();
    try {
      return (current != null ? current : open(entry)).read(maxRows);
    } catch (IOException failed) {
      String detail =
          "The file %s cannot be read by %s: %s.".formatted(entry.path(), owner, failed);
      throw failed instanceof ZipException
          ? new MillraceException("FAILED_READ_FILE", detail + " Repair or remove it.", failed)
          : new TransientFault("FAILED_READ_FILE", detail, failed);
    }
  }

  private OpenFile open(FileListing.Entry entry) throws IOException {
    TextFile text = texts.apply(entry);
    LineParser parser = parsers.open(text);
    OpenFile file = new OpenFile(entry, parser, text.records(parser.framing()));
    current = file;
    if (!file.lines.resume(positionOf(entry))) {
      throw new MillraceException(
          "FILE_CHANGED",
          "The file %s was rewritten after %s had read from it. A file may only grow: give the new content a new name, or use a new checkpoint location."
              .formatted(entry.path(), owner));
    }
    file.offset = file.lines.offset();
    return file;
  }

  RecordPlace place(long offset) {
    Path path =
        fileNumbers.entrySet().stream()
            .filter(file -> file.getValue() == offset >>> LINE_BITS)
            .findAny()
            .orElseThrow()
            .getKey();
    return new RecordPlace(
        path.toString(), RecordPlace.FILE, offset & ((1L << LINE_BITS) - 1), parsers.unit());
  }

  private final class OpenFile {
    final FileListing.Entry entry;
    final LineParser parser;
    final LineScanner lines;
    final long firstOffset;

    /** The end of the lines that have been dealt with. */
    long offset;

    OpenFile(FileListing.Entry entry, LineParser parser, LineScanner lines) {
      this.entry = entry;
      this.parser = parser;
      this.lines = lines;
      fileNumbers.putIfAbsent(entry.path(), fileNumbers.size());
      this.firstOffset = (long) requireNonNull(fileNumbers.get(entry.path())) << LINE_BITS;
    }

    /** A position lies between lines, so all the rows of one line go out together, however many. */
    int read(int maxRows) throws IOException {
      int rows = 0;
      for (int count = 0; count < maxRows && rows < maxRows; count++) {
        Bytes line;
        try {
          line = lines.next();
        } catch (MillraceException tooLong) {
          skipAsDeadLetter(tooLong);
          continue;
        }
        if (line == null || (!lines.isTerminated() && mayGrow(line))) {
          // A time that no file has makes the next listing bring an unfinished line back.
          positions.put(
              entry.name(),
              position(entry.size(), line == null ? entry.modifiedMillis() : Long.MIN_VALUE));
          close();
          break;
        }
        long origin = firstOffset + lines.number();
        currentLine = line;
        for (Row row = parse(line, origin); row != null; row = parser.next()) {
          context.emit(row, split, origin, Origin.NO_TIME);
          rows++;
        }
        offset = lines.offset();
      }
      return rows;
    }

    FilePosition position(long size, long modifiedMillis) {
      return new FilePosition(
          offset, lines.lineEnds(), lines.checksum(offset), size, modifiedMillis);
    }

    private void skipAsDeadLetter(MillraceException tooLong) throws IOException {
      malformed.increment();
      currentLine = null;
      // In a binary file, nothing shows where the next record starts.
      if (lines.isBinary()
          || !context.deadLetter(split, firstOffset + lines.lineEnds() + 1, tooLong)) {
        throw tooLong;
      }
      lines.skipLine();
      offset = lines.offset();
    }

    private boolean mayGrow(Bytes line) {
      return followed != null
          && !parser.isWhole(line)
          && System.currentTimeMillis() - entry.modifiedMillis() < ABANDONED_MILLIS;
    }

    private @Nullable Row parse(Bytes line, long origin) {
      Row row;
      try {
        row = parser.read(line, lines.number());
      } catch (MillraceException refused) {
        malformed.increment();
        if (context.deadLetter(split, origin, refused)) {
          return null;
        }
        throw new MillraceException(
            refused.getErrorClass(),
            "%s The record: %s.".formatted(refused.getDetail(), place(origin).describe()),
            refused);
      }
      if (parser.malformed()) {
        malformed.increment();
        if (warnedOf.add(entry.path())) {
          LOG.warn(
              "The record at {} is malformed: {}. Any more in this file are only counted. To stop at one, set the option `mode` to FAILFAST.",
              place(origin).describe(),
              parser.problem());
        }
      }
      return row;
    }
  }
}
