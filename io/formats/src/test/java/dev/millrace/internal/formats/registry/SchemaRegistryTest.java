package dev.millrace.internal.formats.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.millrace.internal.io.TransientFault;
import dev.millrace.internal.options.Options;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SchemaRegistryTest {
  private static final String LOGIN = "confluent.schema.registry.basic.auth.user.info";
  private final LoopbackRegistry server = new LoopbackRegistry();

  @AfterEach
  void stop() {
    server.close();
  }

  private SchemaRegistry client(Map<String, String> options) {
    return RegistryOptions.client(server.address() + "/", new Options("the test", options));
  }

  @Test
  void aSchemaIsFetchedOnceWithItsImportsInOrder() {
    server.register("a", "PROTOBUF", "A");
    server.register("b/c d", "PROTOBUF", "B", new LoopbackRegistry.Reference("a.proto", "a", 1));
    int id =
        server.register(
            "c",
            "PROTOBUF",
            "C",
            new LoopbackRegistry.Reference("b.proto", "b/c d", 1),
            new LoopbackRegistry.Reference("a.proto", "a", 1));
    RegisteredSchema schema = client(Map.of()).latest("c");
    assertThat(schema.references())
        .containsExactly(Map.entry("a.proto", "A"), Map.entry("b.proto", "B"));
    assertThat(client(Map.of()).byId(id)).isEqualTo(schema);
    assertThat(server.requests()).isEqualTo(6); // Each as text, then compiled.
  }

  @Test
  void anUnknownIdIsABadRecordOnlyUntilItIsRegistered() {
    assertThatThrownBy(() -> client(Map.of()).byId(1))
        .isInstanceOf(BadFrame.class)
        .hasMessageContaining("id 1");
    server.register("a", "AVRO", "\"int\"");
    assertThat(client(Map.of()).byId(1).type()).isEqualTo("AVRO");
  }

  @Test
  void outagesAreWaitedOut() {
    for (int status : List.of(503, 429, 404, 200)) {
      int id = server.register("a", "AVRO", "\"int\"");
      int before = server.requests();
      server.failWith(status);
      CompletableFuture<RegisteredSchema> schema =
          CompletableFuture.supplyAsync(() -> client(Map.of()).byId(id));
      await().until(() -> server.requests() > before + 1);
      assertThat(schema).isNotDone();
      server.recover();
      assertThat(schema.join().id()).isEqualTo(id);
    }
  }

  @Test
  void anInterruptEndsTheWait() {
    server.failWith(503);
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> client(Map.of()).byId(1)).isInstanceOf(TransientFault.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void analysisGivesUpAndASecondAddressStandsIn() {
    server.failWith(503);
    assertThatThrownBy(
            () -> client(Map.of("schema.registry.startup.timeout", "200 ms")).latest("a"))
        .hasMessageContaining("REGISTRY_UNAVAILABLE");
    try (LoopbackRegistry spare = new LoopbackRegistry()) {
      spare.register("a", "AVRO", "\"int\"");
      assertThat(
              RegistryOptions.client(
                      server.address() + ", " + spare.address(), new Options("the test", Map.of()))
                  .latest("a")
                  .id())
          .isEqualTo(1);
    }
  }

  @Test
  void credentialsAreSentAndNeverShown() {
    server.register("a", "AVRO", "\"int\"");
    server.requireLogin("ann:sesame");
    assertThat(client(Map.of(LOGIN, "ann:sesame")).latest("a").id()).isEqualTo(1);
    assertThatThrownBy(() -> client(Map.of(LOGIN, "bob:sesame")).latest("a"))
        .hasMessageContaining("ACCESS_DENIED")
        .hasMessageNotContaining("sesame");
    assertThatThrownBy(() -> client(Map.of(LOGIN, "bob:sesame")).byId(1))
        .isInstanceOf(TransientFault.class);
    assertThatThrownBy(() -> client(Map.of(LOGIN, "sesame")))
        .hasMessageContaining("USER:PASSWORD")
        .hasMessageNotContaining("sesame");
    assertThatThrownBy(
            () ->
                RegistryOptions.client(
                    server.address().replace("//", "//ann:sesame@"),
                    new Options("the test", Map.of())))
        .hasMessageContaining(LOGIN)
        .hasMessageNotContaining("sesame");
  }
}
