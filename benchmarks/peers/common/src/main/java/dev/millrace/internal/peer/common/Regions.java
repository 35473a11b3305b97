package dev.millrace.internal.peer.common;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The lookup table: the region of each merchant. */
public final class Regions {
  private static final Map<String, String> BY_MERCHANT = load();

  private Regions() {}

  public static Path file() {
    return Path.of(Trial.variable("LOOKUP_FILE"));
  }

  /** Puts the payment in its merchant's region, and says whether there is one. */
  public static boolean join(Payment payment) {
    String region = BY_MERCHANT.get(payment.merchant);
    if (region == null) {
      return false;
    }
    payment.group = region;
    return true;
  }

  private static Map<String, String> load() {
    try (Stream<String> lines = Files.lines(file())) {
      return lines
          .skip(1)
          .map(line -> line.split(","))
          .collect(toMap(row -> row[0], row -> row[1]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
