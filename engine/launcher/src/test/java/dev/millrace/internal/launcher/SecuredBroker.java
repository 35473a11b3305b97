package dev.millrace.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.broker.LocalBroker;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;

/**
 * A broker with a second listener, which wants TLS and SCRAM and ends each session after 2 seconds.
 */
final class SecuredBroker implements AutoCloseable {
  private static final String PASSWORD = "open-sesame";

  /** Its own clients use the plain listener. */
  final LocalBroker plain;

  private final String address = LocalBroker.freeAddress();
  private final Path keyStore;

  SecuredBroker(Path folder) throws Exception {
    keyStore = folder.resolve("broker.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=broker",
                "-ext",
                "SAN=IP:127.0.0.1",
                "-storepass",
                PASSWORD,
                "-keystore",
                keyStore.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    assertThat(keytool.waitFor()).as(output).isZero();
    plain =
        LocalBroker.start(
            Map.of(
                "listeners",
                "SASL_SSL://" + address,
                "listener.security.protocol.map",
                "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                "ssl.keystore.location",
                keyStore.toString(),
                "ssl.keystore.type",
                "PKCS12",
                "ssl.keystore.password",
                PASSWORD,
                "sasl.enabled.mechanisms",
                "SCRAM-SHA-256",
                "listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required;",
                // Not less: a broker refuses a client that logs in again within a second.
                "connections.max.reauth.ms",
                "2000",
                "quota.window.num",
                "2"));
  }

  /** Creates a user; returns the options of a connector that logs in as that user. */
  Map<String, String> newUser(String user) throws Exception {
    ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
    plain
        .admin()
        .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(user, scram, PASSWORD)))
        .all()
        .get();
    // The broker applies changes in order, so it knows the user once it knows a later topic.
    plain.newTopic("after-user", 1);

    return Map.of(
        "kafka.bootstrap.servers",
        address,
        "kafka.security.protocol",
        "SASL_SSL",
        "kafka.ssl.truststore.location",
        keyStore.toString(),
        "kafka.ssl.truststore.type",
        "PKCS12",
        "kafka.ssl.truststore.password",
        PASSWORD,
        "kafka.sasl.mechanism",
        "SCRAM-SHA-256",
        "kafka.sasl.jaas.config",
        "org.apache.kafka.common.security.scram.ScramLoginModule required username=\"%s\" password=\"%s\";"
            .formatted(user, PASSWORD));
  }

  void limit(String user, String quota, double bytesPerSecond) throws Exception {
    ClientQuotaEntity entity = new ClientQuotaEntity(Map.of(ClientQuotaEntity.USER, user));
    plain
        .admin()
        .alterClientQuotas(
            List.of(
                new ClientQuotaAlteration(
                    entity, List.of(new ClientQuotaAlteration.Op(quota, bytesPerSecond)))))
        .all()
        .get();
  }

  @Override
  public void close() {
    plain.close();
  }
}
