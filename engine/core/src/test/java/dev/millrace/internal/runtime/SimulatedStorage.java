package dev.millrace.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.checkpoint.CheckpointStore;
import dev.millrace.internal.checkpoint.DurableStore;
import dev.millrace.internal.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;

/** Files on the heap. Each call can fail before it takes effect, and each change also after. */
final class SimulatedStorage implements Storage {
  // In the order of creation, since the names of logs are random and a seed must repeat its run.
  private final Map<String, byte[]> files = new LinkedHashMap<>();
  private final Map<String, byte[]> undamaged = new HashMap<>();
  private final Faults faults;
  private final Path scratch;

  SimulatedStorage(Faults faults, Path scratch) {
    this.faults = faults;
    this.scratch = scratch;
  }

  /** A store that does its background work at once, on the caller's thread. */
  CheckpointStore openStore() {
    return DurableStore.open(this, new CallersThread());
  }

  /** Flips a bit in one of the newest files, or cuts it short. Says whether there was one. */
  boolean damage(Random random) {
    List<String> names =
        files.keySet().stream().filter(name -> files.get(name).length > 0).toList();
    if (names.isEmpty()) {
      return false;
    }
    String name = names.get(Math.max(0, names.size() - 1 - random.nextInt(4)));
    byte[] good = files.get(name);
    int at = (int) (random.nextDouble() * good.length);
    byte[] flipped = good.clone();
    flipped[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    undamaged.putIfAbsent(name, good);
    files.put(name, random.nextBoolean() ? flipped : Arrays.copyOf(good, at));
    return true;
  }

  /** Puts back good copies, and says whether any file needed one. */
  boolean repair() {
    undamaged.keySet().retainAll(files.keySet());
    boolean needed = !undamaged.isEmpty();
    files.putAll(undamaged);
    undamaged.clear();
    return needed;
  }

  @Override
  public boolean tryLock() {
    return true;
  }

  @Override
  public void create(String name, Storage.Content content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    content.writeTo(bytes);
    String kind = name.substring(name.lastIndexOf('.') + 1);
    faults.passNeedingSpace("before writing a " + kind);
    assertThat(files.put(name, bytes.toByteArray())).as("an earlier " + name).isNull();
    faults.pass("after writing a " + kind);
  }

  @Override
  public InputStream read(String name) throws IOException {
    faults.passReading("at a read");
    byte[] bytes = files.get(name);
    if (bytes == null) {
      throw new NoSuchFileException(name);
    }
    return new ByteArrayInputStream(bytes);
  }

  @Override
  public List<String> list(String folder) throws IOException {
    faults.passReading("at a listing");
    return files.keySet().stream().filter(name -> name.startsWith(folder + "/")).toList();
  }

  @Override
  public void delete(String name) throws IOException {
    faults.pass("before a deletion");
    files.remove(name);
    faults.pass("after a deletion");
  }

  @Override
  public Path scratchDirectory() {
    return scratch;
  }

  @Override
  public String describe(String name) {
    return "simulated/" + name;
  }

  @Override
  public void close() {}

  private static final class CallersThread extends AbstractExecutorService {
    private boolean shutDown;

    @Override
    public void execute(Runnable work) {
      work.run();
    }

    @Override
    public void shutdown() {
      shutDown = true;
    }

    @Override
    public List<Runnable> shutdownNow() {
      shutdown();
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return shutDown;
    }

    @Override
    public boolean isTerminated() {
      return shutDown;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return shutDown;
    }
  }
}
