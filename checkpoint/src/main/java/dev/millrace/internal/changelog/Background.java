package dev.millrace.internal.changelog;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.storage.StorageException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Carries the failures of file work across threads, and words them for the user. */
public final class Background {
  private Background() {}

  public static <T> T run(Work<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  /**
   * Shares the work between this thread and the executor's. All of it has ended when this returns
   * or throws, even after an interrupt, so the caller may free what it used.
   */
  public static void runAll(Executor executor, List<? extends Work<?>> works) throws IOException {
    List<CompletableFuture<?>> results = new ArrayList<>();
    List<FutureTask<?>> tasks = new ArrayList<>();
    for (Work<?> work : works) {
      CompletableFuture<Object> result = new CompletableFuture<>();
      results.add(result);
      // A FutureTask runs once, on the thread that comes to it first.
      tasks.add(new FutureTask<>(() -> result.completeAsync(() -> run(work), Runnable::run)));
    }
    tasks.stream().skip(1).forEach(executor::execute);
    tasks.forEach(FutureTask::run);
    CompletableFuture<Void> all =
        CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new));
    all.exceptionally(fault -> null).join();
    await(all);
  }

  /** Throws what the work threw. */
  public static <T> T await(Future<T> future) throws IOException {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new IllegalStateException(e);
    }
  }

  public static MillraceException failure(String location, IOException cause) {
    if (cause instanceof DamagedFileException) {
      return new MillraceException(
          "CHECKPOINT_DAMAGED",
          "%s. Put back a good copy of it, or delete %s to start again with no state."
              .formatted(cause.getMessage(), location),
          cause);
    }
    // These exceptions give only a path as their message.
    String problem =
        cause instanceof AccessDeniedException
            ? cause.getMessage() + ": permission denied"
            : cause instanceof FileAlreadyExistsException
                ? cause.getMessage() + ": a file is in the way"
                : cause instanceof NoSuchFileException
                    ? cause.getMessage() + ": no such file"
                    : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return new MillraceException(
        "CHECKPOINT_IO",
        "Cannot use the checkpoint location %s (%s). %s"
            .formatted(
                location,
                problem,
                cause instanceof StorageException remote
                    ? remote.fix()
                    : "Check that it is a writable directory with free space."),
        cause);
  }

  /** File work with a result. */
  public interface Work<T> {
    T run() throws IOException;
  }
}
