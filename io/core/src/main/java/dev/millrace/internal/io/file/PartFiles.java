package dev.millrace.internal.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.LinesWriter;
import dev.millrace.internal.io.TransientFault;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** One task's output files. Each starts with its first row, and a large one ends at a barrier. */
final class PartFiles implements LinesWriter.Target {
  private static final long LARGE_BYTES = 128L << 20;

  private final OutputFolder folder;
  private final int task;
  private final byte[] header;

  /** Not a channel, which an interrupt would close in the middle of a line. */
  private @Nullable RandomAccessFile file;

  private int number;
  private long length;
  private CompletableFuture<Void> synced = CompletableFuture.completedFuture(null);

  PartFiles(OutputFolder folder, int task, String header) {
    this.header = header.getBytes(UTF_8);
    this.folder = folder;
    this.task = task;
  }

  @Override
  public void append(Bytes lines) {
    try {
      if (file == null) {
        file = new RandomAccessFile(folder.file(task, number).toFile(), "rw");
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
      throw fault(folder.file(task, number), failed);
    }
  }

  @Override
  public CompletableFuture<Void> sync() {
    RandomAccessFile written = file;
    if (written != null) {
      Path path = folder.file(task, number);
      boolean last = length >= LARGE_BYTES;
      if (last) {
        file = null;
        length = 0;
        number++;
      }
      synced = synced.thenRunAsync(() -> force(written, path, last), folder.syncs());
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
      folder.syncNames();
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
  }

  private static TransientFault fault(Path path, IOException failed) {
    return new TransientFault(
        "FAILED_WRITE_FILE",
        "The file %s cannot be written: %s. Check its disk's space and permissions."
            .formatted(path, failed),
        failed);
  }
}
