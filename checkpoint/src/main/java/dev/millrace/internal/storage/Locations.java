package dev.millrace.internal.storage;

import dev.millrace.errors.AnalysisException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a location's text. Errors never repeat it, since it may hold a password. */
final class Locations {
  /** Two letters at least: one is a Windows drive. */
  private static final Pattern ADDRESS = Pattern.compile("(?s)([a-zA-Z][a-zA-Z0-9+.-]+):(/+)(.*)");

  private Locations() {}

  static Location parse(String text, Path base) {
    if (text.isBlank() || text.indexOf(0) >= 0) {
      throw invalid("The checkpoint location is empty or holds a NUL character.");
    }
    Matcher address = ADDRESS.matcher(text.strip());
    if (!address.matches()) {
      return Location.of(base.resolve(text));
    }
    String scheme = address.group(1).toLowerCase(Locale.ROOT);
    boolean hasHost = address.group(2).length() == 2;
    if (scheme.equals("file")) {
      if (hasHost) {
        throw invalid("A `file:` location takes no host, as in file:///data/checkpoints.");
      }
      return Location.of(Path.of("/", address.group(3)));
    }
    if (!hasHost) {
      throw invalid("The checkpoint location needs two slashes after `%s:`.".formatted(scheme));
    }
    for (LocationProvider provider : ServiceLoader.load(LocationProvider.class)) {
      if (provider.schemes().contains(scheme)) {
        return provider.parse(address.group(3));
      }
    }
    if (scheme.equals("s3") || scheme.equals("s3a")) {
      throw new AnalysisException(
          "STORAGE_NOT_INSTALLED",
          "Checkpoints on S3 need the module dev.millrace:millrace-s3. Add it to the class path.");
    }
    throw invalid("Checkpoints cannot be kept on `%s://`.".formatted(scheme));
  }

  private static AnalysisException invalid(String problem) {
    return new AnalysisException(
        "INVALID_OPTION_VALUE",
        problem + " Give a folder on a local or mounted disk, or s3://bucket/prefix.");
  }
}
