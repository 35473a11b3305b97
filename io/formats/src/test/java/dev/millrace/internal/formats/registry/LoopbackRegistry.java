package dev.millrace.internal.formats.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The reading side of the schema registry's published REST API, on a loopback port. */
public final class LoopbackRegistry implements AutoCloseable {
  /** Clients are shared by address, so a port that is used again must not mean the same address. */
  private final String base = "/" + UUID.randomUUID();

  private final HttpServer server;
  private final List<Map<String, Object>> schemas = new CopyOnWriteArrayList<>();
  private final AtomicInteger requests = new AtomicInteger();
  private volatile int failure;
  private volatile @Nullable String authorization;

  /** An import of one version of a subject, under a name. */
  public record Reference(String name, String subject, int version) {}

  public LoopbackRegistry() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(base, this::answer);
    server.start();
  }

  public String address() {
    return "http://localhost:" + server.getAddress().getPort() + base;
  }

  /** Adds the subject's next version and returns its id. Ids count from 1. */
  public int register(String subject, String type, String text, Reference... references) {
    int id = schemas.size() + 1;
    Map<String, Object> schema =
        new HashMap<>(
            Map.of(
                "subject",
                subject,
                "version",
                versions(subject).size() + 1,
                "id",
                id,
                "schema",
                text));
    if (!type.equals("AVRO")) {
      schema.put("schemaType", type);
    }
    if (references.length > 0) {
      schema.put("references", List.of(references));
    }
    schemas.add(schema);
    return id;
  }

  public void requireLogin(String userInfo) {
    authorization = "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
  }

  /** Answers everything with this status, as a proxy in front of a dead registry does. */
  public void failWith(int status) {
    failure = status;
  }

  public void recover() {
    failure = 0;
  }

  public int requests() {
    return requests.get();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private List<Map<String, Object>> versions(String subject) {
    return schemas.stream().filter(schema -> subject.equals(schema.get("subject"))).toList();
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    String[] path =
        exchange.getRequestURI().getRawPath().substring(base.length() + 1).split("/", -1);
    int status = failure;
    if (status != 0) {
      send(exchange, status, "No upstream");
    } else if (authorization != null
        && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
      send(exchange, 401, Map.of("error_code", 401, "message", "Unauthorized"));
    } else if (path[0].equals("schemas")) {
      sendNumbered(exchange, schemas, Integer.parseInt(path[2]), 40403);
    } else {
      List<Map<String, Object>> versions = versions(URLDecoder.decode(path[1], UTF_8));
      sendNumbered(
          exchange,
          versions,
          path[3].equals("latest") ? versions.size() : Integer.parseInt(path[3]),
          versions.isEmpty() ? 40401 : 40402);
    }
  }

  private static void sendNumbered(
      HttpExchange exchange, List<Map<String, Object>> all, int number, int errorCode)
      throws IOException {
    if (number < 1 || number > all.size()) {
      send(exchange, 404, Map.of("error_code", errorCode, "message", "Not found"));
    } else {
      Map<String, Object> schema = new HashMap<>(all.get(number - 1));
      // Tests register Protobuf in its compiled form, which a registry sends only on request.
      if ("PROTOBUF".equals(schema.get("schemaType"))
          && !exchange.getRequestURI().toString().contains("format=serialized")) {
        schema.put("schema", "syntax = \"proto3\";");
      }
      send(exchange, 200, schema);
    }
  }

  private static void send(HttpExchange exchange, int status, Object body) throws IOException {
    try (exchange) {
      byte[] json = new ObjectMapper().writeValueAsBytes(body);
      exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
      exchange.sendResponseHeaders(status, json.length);
      exchange.getResponseBody().write(json);
    }
  }
}
