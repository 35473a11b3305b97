package dev.millrace.internal.storage;

import java.nio.file.Path;

/** Where checkpoints are kept: a folder, or an address such as {@code s3://bucket/prefix}. */
public interface Location {
  static Location of(Path folder) {
    return new LocalLocation(folder.toAbsolutePath().normalize());
  }

  /** Touches no storage. A relative path starts from {@code base}. */
  static Location parse(String text, Path base) {
    return Locations.parse(text, base);
  }

  /** A folder inside this one. */
  Location resolve(String folder);

  /** Writes nothing and disturbs no run, until {@link Storage#tryLock}. */
  Storage open();

  /** The path or address, for messages. */
  @Override
  String toString();
}
