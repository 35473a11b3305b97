package dev.millrace.internal.launcher;

import dev.millrace.Pipeline;
import dev.millrace.internal.pipelinefile.PipelineFile;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "explain",
    description = "Checks a pipeline and prints its stages, slots and state, without running it.")
final class ExplainCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "The pipeline, in YAML or JSON.")
  private Path file;

  @Override
  public void run() {
    Pipeline pipeline = PipelineFile.load(file, System.getenv());
    pipeline
        .warnings()
        .forEach(warning -> spec.commandLine().getErr().println("Warning: " + warning));
    spec.commandLine().getOut().println(pipeline.explain().stripTrailing());
  }
}
