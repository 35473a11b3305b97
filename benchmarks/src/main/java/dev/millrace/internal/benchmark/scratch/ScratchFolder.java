package dev.millrace.internal.benchmark.scratch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that is deleted on closing. */
public record ScratchFolder(Path path) implements AutoCloseable {
  public static ScratchFolder create() throws IOException {
    return new ScratchFolder(Files.createTempDirectory("millrace-benchmark-"));
  }

  @Override
  public void close() {
    org.agrona.IoUtil.delete(path.toFile(), true);
  }
}
