package dev.millrace.internal.changelog;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millrace.internal.storage.Storage;
import java.io.File;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.agrona.CloseHelper;

/**
 * Holds the logs that no checkpoint has taken yet. Their files lose their names as they are opened,
 * so the system frees them however the process ends.
 */
public final class Scratch implements AutoCloseable {
  /** Each log is an open file, and takes a buffer when it is merged. */
  private static final int CROWDED_LOGS = 256;

  private final Path directory;
  private final String location;
  private final Set<Log> logs = new HashSet<>();
  private boolean closed;

  /** The location is the one to name in errors. */
  public Scratch(Path directory, String location) {
    this.directory = directory;
    this.location = location;
  }

  String location() {
    return location;
  }

  /** Empty if the system does not tell. */
  public Optional<DiskRoom> room() {
    File disk = directory.toFile();
    long freeBytes = disk.getUsableSpace();
    long totalBytes = disk.getTotalSpace();
    return totalBytes == 0
        ? Optional.empty()
        : Optional.of(new DiskRoom(directory, totalBytes, freeBytes, pendingBytes()));
  }

  synchronized boolean isCrowded() {
    return logs.size() >= CROWDED_LOGS;
  }

  private synchronized long pendingBytes() {
    return logs.stream().mapToLong(Log::bytes).sum();
  }

  Log write(Storage.Content content) throws IOException {
    Log log = create();
    content.writeTo(Channels.newOutputStream(log.channel));
    log.bytes = log.channel.size();
    return log;
  }

  private synchronized Log create() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    Path path = directory.resolve(UUID.randomUUID() + ".partial");
    Log log = new Log(FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE));
    logs.add(log);
    return log;
  }

  /** Frees every log; work still using one fails. */
  @Override
  public synchronized void close() {
    closed = true;
    List.copyOf(logs).forEach(Log::close);
  }

  /** Has one reader at a time. */
  public final class Log implements SortedLog, AutoCloseable {
    private final FileChannel channel;
    private volatile long bytes;

    private Log(FileChannel channel) {
      this.channel = channel;
    }

    @Override
    public InputStream open() throws IOException {
      return new FilterInputStream(Channels.newInputStream(channel.position(0))) {
        /** Closing the channel would delete the file. */
        @Override
        public void close() {}
      };
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public String describe() {
      return "A scratch file in " + directory;
    }

    @Override
    public void close() {
      CloseHelper.quietClose(channel);
      synchronized (Scratch.this) {
        logs.remove(this);
      }
    }
  }
}
