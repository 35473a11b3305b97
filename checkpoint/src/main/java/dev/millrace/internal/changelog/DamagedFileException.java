package dev.millrace.internal.changelog;

import java.io.IOException;

/** A file of a checkpoint is not as it was written. */
public final class DamagedFileException extends IOException {
  private static final long serialVersionUID = 1L;

  public DamagedFileException(String file, String problem) {
    super(file + " " + problem);
  }
}
