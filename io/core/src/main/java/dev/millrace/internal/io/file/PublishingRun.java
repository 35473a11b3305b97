package dev.millrace.internal.io.file;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.io.CommittingRun;
import dev.millrace.internal.io.LinesWriter;
import dev.millrace.internal.io.SinkWriter;
import dev.millrace.internal.io.WriterContext;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Writes files in a hidden folder, and moves them into view at a commit. Replacing the {@link
 * CommitRecord} is the commit; if the moves after it are cut short, the next run makes the rest.
 */
final class PublishingRun implements CommittingRun {
  /** Keeps a file from matching a reader's recursive {@code *.csv}. */
  private static final String STAGED = ".staged";

  private final OutputFolder folder;
  private final Path staging;
  private final Path record;
  private final Supplier<FileSink.Lines> format;
  private final Queue<Path> finished = new ConcurrentLinkedQueue<>();
  private @Nullable FileChannel lock;
  private int writers;

  PublishingRun(OutputFolder folder, UUID flowId, Supplier<FileSink.Lines> format) {
    this.folder = folder;
    this.staging = folder.path().resolve("_millrace").resolve(flowId.toString());
    this.record = staging.resolve("_commit");
    this.format = format;
  }

  @Override
  public OptionalLong lastCommit() {
    try {
      return CommitRecord.read(record).stream().mapToLong(CommitRecord::checkpointId).findAny();
    } catch (IOException failed) {
      throw PartFiles.fault(record, failed);
    }
  }

  @Override
  public void takeOver() {
    try {
      Files.createDirectories(staging);
      OutputFolder.syncNames(requireNonNull(staging.getParent()));
      OutputFolder.syncNames(folder.path());
      lock =
          FileChannel.open(
              staging.resolve("_lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!OutputFolder.claim(lock)) {
        throw new MillraceException(
            "SINK_IN_USE",
            "Another run of this flow is writing to %s, from a copy of its checkpoint location. Stop that run."
                .formatted(folder.path()));
      }
      List<String> committed = CommitRecord.read(record).map(CommitRecord::files).orElse(List.of());
      publish(
          committed.stream().filter(name -> Files.exists(staging.resolve(name + STAGED))).toList());
      committed.forEach(folder::sortAfter);
      try (DirectoryStream<Path> abandoned = Files.newDirectoryStream(staging, "*" + STAGED)) {
        for (Path file : abandoned) {
          Files.delete(file);
        }
      }
    } catch (IOException failed) {
      throw PartFiles.fault(staging, failed);
    }
  }

  @Override
  public SinkWriter openWriter(int taskIndex, WriterContext context) {
    FileSink.Lines lines = format.get();
    int writer = writers++;
    IntFunction<Path> names =
        number -> staging.resolve(folder.file(writer, number).getFileName() + STAGED);
    return new LinesWriter(
        lines.printer(),
        new PartFiles(names, folder.syncs(), lines.header(), 0, finished::add),
        context);
  }

  @Override
  public void commit(long checkpointId) {
    List<String> names = new ArrayList<>();
    for (Path file = finished.poll(); file != null; file = finished.poll()) {
      String name = file.getFileName().toString();
      names.add(name.substring(0, name.length() - STAGED.length()));
    }
    try {
      new CommitRecord(checkpointId, names).write(record);
      OutputFolder.syncNames(staging);
      publish(names);
    } catch (IOException failed) {
      throw PartFiles.fault(record, failed);
    }
  }

  @Override
  public void close() {
    folder.close();
    CloseHelper.quietClose(lock);
  }

  private void publish(List<String> names) throws IOException {
    for (String name : names) {
      Files.move(
          staging.resolve(name + STAGED),
          folder.path().resolve(name),
          StandardCopyOption.ATOMIC_MOVE);
    }
    OutputFolder.syncNames(folder.path());
  }
}
