package dev.millrace.internal.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** A checkpoint location. Names look like {@code folder/file}. Any thread may call any method. */
public interface Storage extends Closeable {
  /**
   * Claims the location until {@link #close} or the process's end. If another run has it, the
   * storage either gives false or fences that run, which can then change nothing in {@code
   * checkpoints/}.
   */
  boolean tryLock() throws IOException;

  /** Throws {@code CHECKPOINT_FENCED} if this run is known to be fenced. Does not block. */
  default void checkClaim() {}

  /** Writes a file that must not exist yet. It appears whole and durable, or not at all. */
  void create(String name, Content content) throws IOException;

  /** Throws {@link NoSuchFileException} if there is no such file. */
  InputStream read(String name) throws IOException;

  /** The full names of the folder's files and folders, in any order. */
  List<String> list(String folder) throws IOException;

  void delete(String name) throws IOException;

  /** A local directory for files that need not outlive the run. */
  Path scratchDirectory();

  /** The path or address of a file, for messages. The empty name means the location itself. */
  String describe(String name);

  /** Produces the bytes of a file. */
  interface Content {
    void writeTo(OutputStream output) throws IOException;
  }
}
