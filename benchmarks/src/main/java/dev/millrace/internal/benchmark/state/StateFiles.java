package dev.millrace.internal.benchmark.state;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The state logs in a checkpoint location, with their sizes, at one moment. */
record StateFiles(Map<String, Long> bytesByName) {
  static final StateFiles NONE = new StateFiles(Map.of());

  static StateFiles in(Path location) throws IOException {
    try (Stream<Path> files = Files.list(location.resolve("state"))) {
      // A file that has just been pruned has length 0.
      return new StateFiles(
          files.collect(Collectors.toMap(Path::toString, file -> file.toFile().length())));
    }
  }

  long bytesAddedSince(StateFiles before) {
    return bytesByName.entrySet().stream()
        .filter(file -> !before.bytesByName.containsKey(file.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
