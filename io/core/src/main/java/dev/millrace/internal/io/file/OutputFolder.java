package dev.millrace.internal.io.file;

import dev.millrace.internal.io.TransientFault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder that one run of a flow writes. Its files' names sort after those of earlier runs. */
final class OutputFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OutputFolder.class);
  private static final int MAX_NAME_CHARS = 80;

  private final Path folder;
  private final String flow;
  private long run;
  private final String suffix;
  private final ThreadPoolExecutor syncs =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          chore -> {
            Thread thread = new Thread(chore, "millrace-file-sync");
            thread.setDaemon(true);
            return thread;
          });

  private OutputFolder(Path folder, long run, String flow, String suffix) {
    this.folder = folder;
    this.run = run;
    this.flow = flow;
    this.suffix = suffix;
    syncs.prestartCoreThread(); // Or it would inherit the one core of a pinned task.
  }

  /** Creates the folder, and mends what an earlier run of the flow left when it was killed. */
  static OutputFolder open(PathOption path, String flowName, String extension) {
    Path folder = path.resolve(path.text());
    String flow =
        flowName.substring(0, Math.min(flowName.length(), MAX_NAME_CHARS)).replaceAll("\\W", "_");
    Pattern ours =
        Pattern.compile("part-(\\d{8})-(\\w*)-\\d+-\\d+-\\p{XDigit}{8}" + Pattern.quote(extension));
    long lastRun = 0;
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(
            Files.isDirectory(folder) ? folder : Files.createDirectories(folder))) {
      if (!Files.isWritable(folder)) {
        throw new AccessDeniedException(folder.toString());
      }
      for (Path file : files) {
        Matcher name = ours.matcher(file.getFileName().toString());
        if (name.matches()) {
          lastRun = Math.max(lastRun, Long.parseLong(name.group(1)));
          if (name.group(2).equals(flow)) {
            cutTornLine(file);
          }
        }
      }
    } catch (FileAlreadyExistsException file) {
      throw path.error(
          "PATH_NOT_WRITABLE", "is a file. Name a folder, which the sink fills with files.");
    } catch (IOException failed) {
      throw new TransientFault(
          "PATH_NOT_WRITABLE",
          "The folder %s cannot be written by %s: %s."
              .formatted(folder, path.options().owner(), failed),
          failed);
    }
    return new OutputFolder(
        folder,
        lastRun + 1,
        flow,
        HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()) + extension);
  }

  /** Marks a file as being written until it is closed or its process dies. It blocks no reader. */
  static boolean claim(FileChannel file) throws IOException {
    try {
      return file.tryLock(Long.MAX_VALUE - 1, 1, false) != null;
    } catch (OverlappingFileLockException inThisProcess) {
      return false;
    }
  }

  Path file(int task, int number) {
    return folder.resolve(
        String.format(Locale.ROOT, "part-%08d-%s-%04d-%06d-%s", run, flow, task, number, suffix));
  }

  /** Takes note of an earlier run's file that came into view after the folder was opened. */
  void sortAfter(String name) {
    run = Math.max(run, Long.parseLong(name.split("-", 3)[1]) + 1);
  }

  Path path() {
    return folder;
  }

  Executor syncs() {
    return syncs;
  }

  /** Makes the names of new files durable. */
  static void syncNames(Path folder) throws IOException {
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel names = FileChannel.open(folder)) {
        names.force(true);
      }
    }
  }

  @Override
  public void close() {
    syncs.shutdown();
  }

  /** A kill inside a write can leave part of a line. No checkpoint covers it, so it comes again. */
  private static void cutTornLine(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      if (endOfLastLine(file) == file.size()) {
        return;
      }
    }
    try (FileChannel file =
        FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      if (claim(file)) {
        file.truncate(endOfLastLine(file));
        LOG.info("Cut the unfinished last line off {}.", path);
      }
    }
  }

  private static long endOfLastLine(FileChannel file) throws IOException {
    ByteBuffer block = ByteBuffer.allocate(4096);
    for (long end = file.size(); end > 0; end -= block.capacity()) {
      long from = Math.max(0, end - block.capacity());
      for (int i = file.read(block.clear(), from) - 1; i >= 0; i--) {
        if (block.get(i) == '\n') {
          return from + i + 1;
        }
      }
    }
    return 0;
  }
}
