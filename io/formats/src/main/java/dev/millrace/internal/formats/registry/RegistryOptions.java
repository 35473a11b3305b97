package dev.millrace.internal.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.options.Options;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a registry is and how to ask it, under the option names of Databricks. */
public final class RegistryOptions {
  private static final String PREFIX = "confluent.schema.registry.";
  private static final String USER_INFO = PREFIX + "basic.auth.user.info";

  private RegistryOptions() {}

  /** The client for one address, or several between commas. It does not connect yet. */
  public static SchemaRegistry client(String addresses, Options options) {
    String source = PREFIX + "basic.auth.credentials.source";
    options.choice(source, "USER_INFO", "USER_INFO");
    Optional<String> userInfo = options.string(USER_INFO);
    if (userInfo.isPresent() ? !userInfo.get().contains(":") : options.string(source).isPresent()) {
      throw options.error(
          "INVALID_OPTION_VALUE",
          USER_INFO,
          "The option `%s` of %s must have the form USER:PASSWORD."
              .formatted(USER_INFO, options.owner()));
    }
    for (String key : options.unknownKeys()) {
      if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        throw options.error(
            "UNKNOWN_OPTION",
            key,
            "There is no option `%s` for %s. A registry takes only basic authentication, and the JVM's trust store."
                .formatted(key, options.owner()));
      }
    }
    return SchemaRegistry.shared(
        new Endpoint(
            Stream.of(addresses.split(",", -1))
                .map(address -> parse(address.strip(), options))
                .toList(),
            userInfo
                .map(text -> "Basic " + Base64.getEncoder().encodeToString(text.getBytes(UTF_8)))
                .orElse(null),
            options.duration("schema.registry.startup.timeout").orElse(Duration.ofSeconds(8))));
  }

  /** Errors do not quote the address, which may hold a password. */
  private static String parse(String address, Options options) {
    if (address.contains("@")) {
      throw new AnalysisException(
          "INVALID_REGISTRY_ADDRESS",
          "The registry address of %s holds credentials. Move them to the option `%s`."
              .formatted(options.owner(), USER_INFO));
    }
    if (!isHttp(address)) {
      throw new AnalysisException(
          "INVALID_REGISTRY_ADDRESS",
          "The registry address of %s must look like http://host:8081 or https://host/path."
              .formatted(options.owner()));
    }
    return address.replaceAll("/+$", "");
  }

  private static boolean isHttp(String address) {
    try {
      URI uri = new URI(address);
      return address.matches("(?i)https?://[^?#]+")
          && uri.getHost() != null
          && uri.getPort() <= 0xFFFF;
    } catch (URISyntaxException invalid) {
      return false;
    }
  }
}
