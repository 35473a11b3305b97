package dev.millrace.internal.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.io.TransientFault;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The HTTP side of a registry. It tells an answer from an outage, and waits an outage out.
 *
 * @param startupTimeout how long analysis waits; a running flow waits until it is interrupted
 */
record Endpoint(List<String> addresses, @Nullable String authorization, Duration startupTimeout) {
  private static final Logger LOG = LoggerFactory.getLogger(Endpoint.class);
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);
  private static final long FIRST_PAUSE_MILLIS = 50;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;
  private static final long WARNING_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** The registry's own codes for an unknown subject, version and schema. */
  private static final Set<Integer> NOT_FOUND = Set.of(40401, 40402, 40403);

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(REQUEST_TIMEOUT)
          .build();

  /** A schema's document, or empty if the registry itself says that it has none. */
  Optional<JsonNode> get(String path, boolean starting) {
    long startNanos = System.nanoTime();
    long warningNanos = startNanos;
    long pauseMillis = FIRST_PAUSE_MILLIS;
    try {
      while (true) {
        String problem = "";
        for (String address : addresses) {
          try {
            return ask(address + path, starting);
          } catch (IOException down) {
            problem = requireNonNullElse(down.getMessage(), "no connection");
          }
        }
        long now = System.nanoTime();
        if (starting
            && now - startNanos + TimeUnit.MILLISECONDS.toNanos(pauseMillis)
                > startupTimeout.toNanos()) {
          throw new AnalysisException(
              "REGISTRY_UNAVAILABLE",
              "Cannot read from %s: %s. Check its address, and that it is running."
                  .formatted(this, problem));
        }
        if (!starting && now - warningNanos >= 0) {
          LOG.warn("A flow is paused until {} answers {}: {}.", this, path, problem);
          warningNanos = now + WARNING_NANOS;
        }
        Thread.sleep(pauseMillis);
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw new TransientFault(
          "REGISTRY_UNAVAILABLE", "Stopped while waiting for %s.".formatted(this), null);
    }
  }

  private Optional<JsonNode> ask(String url, boolean starting)
      throws IOException, InterruptedException {
    HttpResponse<String> response = send(url, starting ? startupTimeout : REQUEST_TIMEOUT);
    int status = response.statusCode();
    if (status == 401 || status == 403) {
      String problem =
          "Access to %s was refused with HTTP %d. Check the option `confluent.schema.registry.basic.auth.user.info`."
              .formatted(this, status);
      // A TransientFault is never a dead letter: the record is not to blame.
      throw starting
          ? new AnalysisException("REGISTRY_ACCESS_DENIED", problem)
          : new TransientFault("REGISTRY_ACCESS_DENIED", problem, null);
    }
    try {
      JsonNode body = JSON.readTree(response.body());
      if (status == 200 && body.path("schema").isTextual()) {
        return Optional.of(body);
      }
      // A proxy's 404 has no such code, and says nothing about the schema.
      if (status == 404 && NOT_FOUND.contains(body.path("error_code").asInt())) {
        return Optional.empty();
      }
    } catch (JsonProcessingException notJson) {
      throw new IOException("HTTP " + status + ", not in JSON", notJson);
    }
    throw new IOException("HTTP " + status + " with no schema");
  }

  /** A request's own timeout ends at the headers, so a stalled body needs this one. */
  private HttpResponse<String> send(String url, Duration timeout)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
    if (authorization != null) {
      request.header("Authorization", authorization);
    }
    CompletableFuture<HttpResponse<String>> response =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString(UTF_8));
    try {
      return response.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failed) {
      throw new IOException(requireNonNullElse(failed.getCause(), failed).getMessage(), failed);
    } catch (TimeoutException late) {
      throw new IOException("no answer in time", late);
    } finally {
      response.cancel(true);
    }
  }

  @Override
  public String toString() {
    return "the schema registry at " + String.join(", ", addresses);
  }
}
