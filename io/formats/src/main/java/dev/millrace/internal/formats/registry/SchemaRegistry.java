package dev.millrace.internal.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.errors.AnalysisException;
import java.net.URLEncoder;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Reads schemas from a registry, and never writes to it. All tasks share one client. */
public final class SchemaRegistry {
  private static final Map<Endpoint, SchemaRegistry> CLIENTS = new ConcurrentHashMap<>();
  private static final int MAX_REFERENCE_DEPTH = 100;

  private final Endpoint endpoint;
  private final Map<Integer, RegisteredSchema> byId = new ConcurrentHashMap<>();

  private SchemaRegistry(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  static SchemaRegistry shared(Endpoint endpoint) {
    return CLIENTS.computeIfAbsent(endpoint, SchemaRegistry::new);
  }

  /**
   * For a running flow: it blocks for as long as the registry is down. An unknown id is a {@link
   * BadFrame}, and is asked for again each time, since it may be registered at any moment. Let
   * every other exception pass.
   */
  public RegisteredSchema byId(int id) {
    RegisteredSchema known = byId.get(id);
    if (known != null) {
      return known;
    }
    Optional<JsonNode> found = id < 0 ? Optional.empty() : fetch("/schemas/ids/" + id, false);
    return remember(
        id,
        found.orElseThrow(
            () ->
                new BadFrame(
                    "its header names the schema id %d, which %s does not have"
                        .formatted(id, endpoint))),
        false);
  }

  /** For analysis, which fixes the version: pass its id on, and {@link #byId} will have it. */
  public RegisteredSchema latest(String subject) {
    JsonNode document =
        fetch(path(subject, "latest"), true)
            .orElseThrow(
                () ->
                    new AnalysisException(
                        "REGISTRY_SUBJECT_NOT_FOUND",
                        "There is no subject `%s` in %s. A topic's values are usually under TOPIC-value."
                            .formatted(subject, endpoint)));
    return remember(document.path("id").asInt(), document, true);
  }

  /**
   * A Protobuf schema is asked for again as a compiled descriptor, a format that the other types
   * lack.
   */
  private Optional<JsonNode> fetch(String path, boolean starting) {
    Optional<JsonNode> document = endpoint.get(path, starting);
    return document
            .filter(found -> found.path("schemaType").asText().equals("PROTOBUF"))
            .isPresent()
        ? endpoint.get(path + (path.contains("?") ? "&" : "?") + "format=serialized", starting)
        : document;
  }

  private RegisteredSchema remember(int id, JsonNode document, boolean starting) {
    Map<String, String> references = new LinkedHashMap<>();
    addReferences(document, references, starting, 0);
    RegisteredSchema schema =
        new RegisteredSchema(
            id,
            document.path("schemaType").asText("AVRO"),
            document.path("schema").asText(),
            Collections.unmodifiableMap(references));
    byId.put(id, schema);
    return schema;
  }

  private void addReferences(
      JsonNode document, Map<String, String> found, boolean starting, int depth) {
    for (JsonNode reference : document.path("references")) {
      String name = reference.path("name").asText();
      if (found.containsKey(name)) {
        continue;
      }
      // Records outlive the soft deletion of a version that their schema refers to.
      String path =
          path(reference.path("subject").asText(), reference.path("version").asText())
              + "?deleted=true";
      Optional<JsonNode> imported =
          depth < MAX_REFERENCE_DEPTH ? fetch(path, starting) : Optional.empty();
      if (imported.isEmpty()) {
        String problem =
            "schema refers to `%s`, which is missing from %s or nested over %d deep"
                .formatted(name, endpoint, MAX_REFERENCE_DEPTH);
        throw starting
            ? new AnalysisException("REGISTRY_SUBJECT_NOT_FOUND", "The " + problem + ".")
            : new BadFrame("its " + problem);
      }
      addReferences(imported.get(), found, starting, depth + 1);
      found.put(name, imported.get().path("schema").asText());
    }
  }

  private static String path(String subject, String version) {
    return "/subjects/" + escape(subject) + "/versions/" + escape(version);
  }

  private static String escape(String segment) {
    return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
  }
}
