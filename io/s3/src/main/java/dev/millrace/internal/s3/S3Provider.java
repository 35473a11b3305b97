package dev.millrace.internal.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.storage.Location;
import dev.millrace.internal.storage.LocationProvider;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads {@code s3://bucket/prefix}, and Spark's spelling {@code s3a://}. */
public final class S3Provider implements LocationProvider {
  private static final Pattern BUCKET = Pattern.compile("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");

  /** Of a key's 1,024 bytes, the rest is for the flow's name and its files. */
  private static final int MAX_PREFIX_BYTES = 700;

  @Override
  public Set<String> schemes() {
    return Set.of("s3", "s3a");
  }

  @Override
  public Location parse(String address) {
    List<String> parts = List.of(address.split("/", -1));
    if (!BUCKET.matcher(parts.get(0)).matches()) {
      throw invalid(
          "must start with a bucket's name: 3 to 63 lower-case letters, digits, dots and hyphens");
    }
    if (address.chars().anyMatch(c -> c == '?' || Character.isISOControl(c))) {
      throw invalid("takes no `?` parameters and no control characters");
    }
    if (parts.contains(".") || parts.contains("..")) {
      throw invalid("takes no `.` or `..` as a folder");
    }
    String prefix =
        parts.stream()
            .skip(1)
            .filter(part -> !part.isEmpty())
            .map(part -> part + "/")
            .collect(joining());
    if (prefix.getBytes(UTF_8).length > MAX_PREFIX_BYTES) {
      throw invalid("takes a prefix of at most %d bytes".formatted(MAX_PREFIX_BYTES));
    }
    return new S3Location(parts.get(0), prefix);
  }

  /** Does not repeat the address, since it may hold keys. */
  private static AnalysisException invalid(String rule) {
    return new AnalysisException(
        "INVALID_OPTION_VALUE",
        "An S3 location %s. Write s3://bucket/prefix; keys and the endpoint come from the AWS_ environment variables."
            .formatted(rule));
  }
}
