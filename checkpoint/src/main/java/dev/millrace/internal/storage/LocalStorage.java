package dev.millrace.internal.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A directory on a local or mounted disk. */
public final class LocalStorage implements Storage {
  // Closing any channel to a file drops the process's lock on it, so a rival in this JVM has to be
  // turned away before it opens one.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();
  private static final String SCRATCH = "scratch";

  private final Path root;
  private @Nullable Path held;
  private @Nullable FileChannel lockFile;

  public LocalStorage(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  @Override
  public synchronized boolean tryLock() throws IOException {
    createDurably(scratchDirectory());
    Path realRoot = root.toRealPath();
    if (!HELD.add(realRoot)) {
      return false;
    }
    held = realRoot;
    lockFile = FileChannel.open(root.resolve("lock"), CREATE, WRITE);
    if (lockFile.tryLock() == null) {
      close();
      return false;
    }
    for (String name : list(SCRATCH)) {
      if (name.endsWith(".partial")) {
        delete(name);
      }
    }
    return true;
  }

  @Override
  public void create(String name, Content content) throws IOException {
    Path target = root.resolve(name);
    Path folder = Objects.requireNonNull(target.getParent());
    Path partial = scratchDirectory().resolve(UUID.randomUUID() + ".partial");
    try {
      try (FileChannel channel = FileChannel.open(partial, CREATE_NEW, WRITE)) {
        content.writeTo(Channels.newOutputStream(channel));
        channel.force(true);
      }
      createDurably(folder);
      Files.move(partial, target); // A rename, which refuses to replace a file.
      sync(folder);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  @Override
  public InputStream read(String name) throws IOException {
    return Files.newInputStream(root.resolve(name));
  }

  @Override
  public List<String> list(String folder) throws IOException {
    try (Stream<Path> files = Files.list(root.resolve(folder))) {
      return files.map(file -> folder + "/" + file.getFileName()).toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  @Override
  public void delete(String name) throws IOException {
    Files.deleteIfExists(root.resolve(name));
  }

  @Override
  public Path scratchDirectory() {
    return root.resolve(SCRATCH);
  }

  @Override
  public String describe(String name) {
    return root.resolve(name).toString();
  }

  @Override
  public synchronized void close() throws IOException {
    try {
      if (lockFile != null) {
        lockFile.close();
      }
    } finally {
      if (held != null) {
        HELD.remove(held);
        held = null;
      }
    }
  }

  /** A new directory survives a power cut only once its parent is synced. */
  private static void createDurably(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      createDurably(parent);
      Files.createDirectories(directory);
      sync(parent);
    }
  }

  private static void sync(Path directory) throws IOException {
    try (FileChannel channel = FileChannel.open(directory, READ)) {
      channel.force(true);
    }
  }
}
