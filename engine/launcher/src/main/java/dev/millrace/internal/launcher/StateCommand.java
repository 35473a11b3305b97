package dev.millrace.internal.launcher;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.checkpoint.History;
import dev.millrace.internal.dump.StateDump;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.storage.Location;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "state",
    description =
        "Lists a flow's checkpoints, or prints an operator's state, as lines of JSON. It changes nothing, and the flow may be running.")
final class StateCommand implements Callable<Integer> {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "PLACE",
      description = "A pipeline's file or its storage, or a flow's checkpoint location.")
  private String place;

  @Option(names = "--flow", paramLabel = "NAME", description = "One flow of a pipeline.")
  private @Nullable String flow;

  @Option(
      names = "--checkpoint",
      paramLabel = "ID",
      description = "This checkpoint; by default all are listed, and the newest is dumped.")
  private @Nullable Long checkpoint;

  @Option(
      names = "--dump",
      paramLabel = "STATE",
      arity = "0..1",
      fallbackValue = "",
      description =
          "Print the rows of the state with this name, or with the only name that begins so.")
  private @Nullable String dump;

  @Option(
      names = "--verify",
      description = "When listing, check every file, and not only the manifests.")
  private boolean verify;

  @Override
  public Integer call() {
    Map<String, Location> flows = StoredFlows.find(place, flow);
    if (dump != null) {
      if (flows.size() > 1) {
        throw new AnalysisException(
            "MISSING_OPTION",
            "Choose one of the flows %s with `--flow`.".formatted(flows.keySet()));
      }
      dump(flows.values().iterator().next(), dump);
      return CommandLine.ExitCode.OK;
    }
    List<ObjectNode> lines = new ArrayList<>();
    flows.forEach(
        (name, location) -> {
          try (History history = new History(location)) {
            history.list(verify).stream()
                .filter(entry -> checkpoint == null || entry.id() == checkpoint)
                .forEach(entry -> lines.add(describe(name, entry)));
          }
        });
    if (lines.isEmpty()) {
      throw new AnalysisException(
          "CHECKPOINT_NOT_FOUND",
          checkpoint == null
              ? "There is no checkpoint in %s. Check the place, and the flow's name."
                  .formatted(flows.values())
              : "There is no checkpoint %d in %s. Leave `--checkpoint` out to list those that are kept."
                  .formatted(checkpoint, flows.values()));
    }
    lines.forEach(spec.commandLine().getOut()::println);
    return lines.stream().anyMatch(line -> line.has("damage"))
        ? CommandLine.ExitCode.SOFTWARE
        : CommandLine.ExitCode.OK;
  }

  private void dump(Location location, String wanted) {
    PrintWriter out = spec.commandLine().getOut();
    try (History history = new History(location)) {
      history.read(
          checkpoint == null ? OptionalLong.empty() : OptionalLong.of(checkpoint),
          names -> choose(names, wanted),
          contents -> new StateDump(contents, row -> out.append(row).append('\n')));
    } finally {
      out.flush();
    }
  }

  private static String choose(List<String> names, String wanted) {
    if (names.contains(wanted)) {
      return wanted;
    }
    List<String> found =
        names.stream()
            .filter(name -> name.regionMatches(true, 0, wanted, 0, wanted.length()))
            .toList();
    if (found.size() == 1) {
      return found.get(0);
    }
    throw new AnalysisException(
        "STATE_NOT_FOUND",
        names.isEmpty()
            ? "The flow keeps no state, only its place in its sources."
            : "`--dump` must name one state. The checkpoint has %s."
                .formatted(names.stream().map(name -> "`" + name + "`").collect(joining(", "))));
  }

  private static ObjectNode describe(String flowName, History.Entry entry) {
    ObjectNode line = JSON.createObjectNode();
    if (!flowName.isEmpty()) {
      line.put("flow", flowName);
    }
    line.put("checkpoint", entry.id());
    if (entry.damage() != null) {
      line.put("damage", entry.damage());
    }
    History.Facts facts = entry.facts();
    if (facts != null) {
      line.put("createdAt", facts.createdAt()).put("fileBytes", facts.fileBytes());
      line.set("positions", JSON.valueToTree(facts.checkpoint().positions()));
      ObjectNode watermarks = line.putObject("watermarks");
      facts
          .checkpoint()
          .watermarks()
          .forEach(
              (name, micros) ->
                  watermarks.put(
                      name,
                      micros == Operator.NO_WATERMARK
                          ? null
                          : micros == Operator.END_OF_TIME
                              ? "end of input"
                              : JavaValues.instant(micros).toString()));
      line.set("states", JSON.valueToTree(facts.states()));
    }
    return line;
  }
}
