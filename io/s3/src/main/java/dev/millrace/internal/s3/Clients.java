package dev.millrace.internal.s3;

import dev.millrace.errors.MillraceException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Optional;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Builds the SDK's client from its usual settings. */
final class Clients {
  /** A restore keeps a stream open for each log of each table of each task that it works on. */
  private static final int MAX_CONNECTIONS = 4096;

  private Clients() {}

  static S3Client create() {
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                Apache5HttpClient.builder()
                    .maxConnections(MAX_CONNECTIONS)
                    .connectionTimeout(Duration.ofSeconds(5))
                    .socketTimeout(Duration.ofSeconds(30)))
            // A socket's timeout does not cover a write that blocks.
            .overrideConfiguration(
                settings -> settings.apiCallAttemptTimeout(Duration.ofMinutes(2)))
            // Uploads carry Content-MD5 instead, which other makers' servers know too.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false));
    setting("aws.endpointUrlS3", "AWS_ENDPOINT_URL_S3")
        .or(() -> setting("aws.endpointUrl", "AWS_ENDPOINT_URL"))
        .ifPresent(
            endpoint ->
                builder
                    .endpointOverride(endpoint(endpoint))
                    .forcePathStyle(true)
                    .region(
                        setting("aws.region", "AWS_REGION")
                            .map(Region::of)
                            .orElse(Region.US_EAST_1)));
    try {
      return builder.build();
    } catch (SdkException | IllegalArgumentException e) {
      // The SDK's message may quote a line of the credentials file.
      throw new MillraceException(
          "INVALID_S3_SETTINGS",
          "The AWS settings name no region, or cannot be read. Set AWS_REGION, and check the files in ~/.aws.");
    }
  }

  private static Optional<String> setting(String property, String variable) {
    return Optional.ofNullable(System.getProperty(property, System.getenv(variable)))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  private static URI endpoint(String text) {
    try {
      URI uri = new URI(text);
      if (text.matches("(?i)https?://.*") && uri.getHost() != null && uri.getUserInfo() == null) {
        return uri;
      }
    } catch (URISyntaxException e) {
      throw invalidEndpoint();
    }
    throw invalidEndpoint();
  }

  private static MillraceException invalidEndpoint() {
    return new MillraceException(
        "INVALID_S3_SETTINGS",
        "The S3 endpoint (AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL) must look like https://host:port, with no keys in it.");
  }
}
