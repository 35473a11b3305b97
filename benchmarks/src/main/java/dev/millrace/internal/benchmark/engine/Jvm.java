package dev.millrace.internal.benchmark.engine;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts this module's programs. */
public final class Jvm {
  private Jvm() {}

  /** The same Java and class path as this process, and otherwise the JVM's defaults. */
  public static ProcessBuilder launcher(Class<?> main, String... arguments) {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(
                java,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }

  /** {@code bin/millrace} as it is built now, on the same Java as this process. */
  public static ProcessBuilder millrace(String... arguments) {
    Path script = Path.of(System.getProperty("millrace.root"), "bin", "millrace");
    ProcessBuilder launcher = new ProcessBuilder(script.toString());
    launcher.command().addAll(List.of(arguments));
    launcher.environment().put("MILLRACE_SKIP_BUILD", "1");
    launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return launcher;
  }
}
