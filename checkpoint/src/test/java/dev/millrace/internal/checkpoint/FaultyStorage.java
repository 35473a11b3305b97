package dev.millrace.internal.checkpoint;

import dev.millrace.internal.storage.LocalStorage;
import dev.millrace.internal.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A real directory whose writes can be made to fail, before or after they take effect. */
final class FaultyStorage implements Storage {
  private final Storage real;
  private final AtomicInteger createsUntilFault = new AtomicInteger(-1);
  private volatile boolean afterWriting;

  FaultyStorage(Path directory) {
    real = new LocalStorage(directory);
  }

  void failAfter(int creates, boolean afterWriting) {
    this.afterWriting = afterWriting;
    createsUntilFault.set(creates);
  }

  @Override
  public void create(String name, Content content) throws IOException {
    if (createsUntilFault.getAndDecrement() != 0) {
      real.create(name, content);
      return;
    }
    real.create(
        name,
        output -> {
          content.writeTo(output);
          if (!afterWriting) {
            throw new IOException("No space left on device");
          }
        });
    throw new IOException("Connection reset");
  }

  @Override
  public boolean tryLock() throws IOException {
    return real.tryLock();
  }

  @Override
  public InputStream read(String name) throws IOException {
    return real.read(name);
  }

  @Override
  public List<String> list(String folder) throws IOException {
    return real.list(folder);
  }

  @Override
  public void delete(String name) throws IOException {
    real.delete(name);
  }

  @Override
  public Path scratchDirectory() {
    return real.scratchDirectory();
  }

  @Override
  public String describe(String name) {
    return real.describe(name);
  }

  @Override
  public void close() throws IOException {
    real.close();
  }
}
