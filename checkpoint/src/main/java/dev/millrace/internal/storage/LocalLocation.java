package dev.millrace.internal.storage;

import java.nio.file.Path;

record LocalLocation(Path path) implements Location {
  @Override
  public Location resolve(String folder) {
    return new LocalLocation(path.resolve(folder));
  }

  @Override
  public Storage open() {
    return new LocalStorage(path);
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
