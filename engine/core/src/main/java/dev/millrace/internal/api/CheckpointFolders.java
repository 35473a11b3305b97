package dev.millrace.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import dev.millrace.internal.changelog.Background;
import dev.millrace.internal.storage.Location;
import dev.millrace.internal.storage.Storage;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;

/** Where in a pipeline's storage each flow keeps its checkpoints. */
public final class CheckpointFolders {
  private static final int MAX_NAME_CHARS = 200;

  private CheckpointFolders() {}

  /** The name is escaped, so none leads out of the folder; like flow names, it ignores case. */
  public static Location of(Location storage, String flowName) {
    String escaped =
        URLEncoder.encode(flowName.toLowerCase(Locale.ROOT), UTF_8)
            .replace(".", "%2E")
            .replace("*", "%2A");
    if (flowName.isBlank() || escaped.length() > MAX_NAME_CHARS) {
      throw new AnalysisException(
              "INVALID_FLOW_NAME",
              "Give the flow a name of 1 to %d plain characters.".formatted(MAX_NAME_CHARS))
          .at(new Place.InOption("name"));
    }
    return storage.resolve("checkpoints").resolve(escaped);
  }

  /**
   * The flows that have a folder, in lower case. An escaped name has no dot, unlike a manifest's.
   */
  public static List<String> flowsIn(Location storage) {
    try (Storage files = storage.open()) {
      return files.list("checkpoints").stream()
          .map(name -> name.substring(name.indexOf('/') + 1))
          .filter(name -> name.matches("([a-z0-9_+-]|%[0-9A-F]{2})++"))
          .map(name -> URLDecoder.decode(name, UTF_8))
          .toList();
    } catch (IOException e) {
      throw Background.failure(storage.toString(), e);
    }
  }
}
