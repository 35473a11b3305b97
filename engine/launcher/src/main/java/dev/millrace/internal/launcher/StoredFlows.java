package dev.millrace.internal.launcher;

import dev.millrace.internal.api.CheckpointFolders;
import dev.millrace.internal.pipelinefile.PipelineFile;
import dev.millrace.internal.storage.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the checkpoint locations that a place on the command line stands for. */
final class StoredFlows {
  private StoredFlows() {}

  /** By flow name, which is empty if the place is itself one flow's location. */
  static Map<String, Location> find(String place, @Nullable String flow) {
    Location storage =
        !place.contains("://") && Files.isRegularFile(Path.of(place))
            ? PipelineFile.storage(Path.of(place), System.getenv())
            : Location.parse(place, Path.of(""));
    if (flow != null) {
      return Map.of(flow, CheckpointFolders.of(storage, flow));
    }
    Map<String, Location> flows = new TreeMap<>();
    CheckpointFolders.flowsIn(storage)
        .forEach(name -> flows.put(name, CheckpointFolders.of(storage, name)));
    return flows.isEmpty() ? Map.of("", storage) : flows;
  }
}
