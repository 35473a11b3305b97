package dev.millrace.internal.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.LinesWriter;
import dev.millrace.internal.io.TransientFault;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** One task's output files. Each starts with its first row, and a large one ends at a barrier. */
final class PartFiles implements LinesWriter.Target {
  private final IntFunction<Path> names;
  private final Executor syncs;
  private final long largeBytes;
  private final Consumer<Path> onFinished;
  private final byte[] header;

  /** Not a channel, which an interrupt would close in the middle of a line. */
  private @Nullable RandomAccessFile file;

  private int number;
  private long length;
  private CompletableFuture<Void> synced = CompletableFuture.completedFuture(null);

  /**
   * @param onFinished hears of each file that has ended and is durable, before its barrier passes
   */
  PartFiles(
      IntFunction<Path> names,
      Executor syncs,
      String header,
      long largeBytes,
      Consumer<Path> onFinished) {
    this.names = names;
    this.syncs = syncs;
    this.header = header.getBytes(UTF_8);
    this.largeBytes = largeBytes;
    this.onFinished = onFinished;
  }

  @Override
  public void append(Bytes lines) {
    try {
      if (file == null) {
        file = new RandomAccessFile(names.apply(number).toFile(), "rw");
        OutputFolder.claim(file.getChannel());
      }
      try {
        if (length == 0) {
          file.write(header);
          length = header.length;
        }
        file.write(lines.array(), lines.offset(), lines.length());
      } catch (IOException full) {
        file.setLength(length);
        throw full;
      }
      length += lines.length();
    } catch (IOException failed) {
      throw fault(names.apply(number), failed);
    }
  }

  @Override
  public CompletableFuture<Void> sync() {
    RandomAccessFile written = file;
    if (written != null) {
      Path path = names.apply(number);
      boolean last = length >= largeBytes;
      if (last) {
        file = null;
        length = 0;
        number++;
      }
      synced = synced.thenRunAsync(() -> force(written, path, last), syncs);
    }
    return synced;
  }

  @Override
  public void close() {
    CloseHelper.quietClose(file);
  }

  private void force(RandomAccessFile written, Path path, boolean last) {
    try {
      written.getFD().sync();
      OutputFolder.syncNames(requireNonNull(path.getParent()));
      if (!Files.exists(path)) { // Rows would go on into a file that nobody can see.
        throw new NoSuchFileException(path.toString(), null, "it was moved or deleted while open");
      }
    } catch (IOException failed) {
      throw fault(path, failed);
    } finally {
      if (last) {
        CloseHelper.quietClose(written);
      }
    }
    if (last) {
      onFinished.accept(path);
    }
  }

  static TransientFault fault(Path path, IOException failed) {
    return new TransientFault(
        "FAILED_WRITE_FILE",
        "The file %s cannot be written: %s. Check its disk's space and permissions."
            .formatted(path, failed),
        failed);
  }
}
