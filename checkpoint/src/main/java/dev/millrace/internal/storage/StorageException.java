package dev.millrace.internal.storage;

import java.io.IOException;

/** A failure of remote storage, with advice that fits its cause. Neither text holds a secret. */
public final class StorageException extends IOException {
  private static final long serialVersionUID = 1L;
  private final String fix;

  public StorageException(String problem, String fix) {
    super(problem);
    this.fix = fix;
  }

  public String fix() {
    return fix;
  }
}
