package dev.millrace.internal.launcher;

import java.util.ResourceBundle;
import picocli.CommandLine;

/** The version that the build wrote into the launcher. */
final class Version implements CommandLine.IVersionProvider {
  @Override
  public String[] getVersion() {
    return new String[] {
      "Millrace " + ResourceBundle.getBundle("millrace-build").getString("version")
    };
  }
}
