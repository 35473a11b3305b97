package dev.millrace.internal.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.agrona.IoUtil;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * A real MinIO on loopback, shared by the module's tests. The SDK gets dummy keys and is kept from
 * this machine's AWS files and from the metadata service.
 */
final class Minio implements BeforeEachCallback {
  static final String BUCKET = "millrace";
  static final String ACCESS_KEY = "dummy-access";
  static final String SECRET_KEY = "dummy-secret";

  private static Path folder;
  private static int port;
  private static Process process;

  @Override
  public void beforeEach(ExtensionContext context) throws Exception {
    boolean first = folder == null;
    if (first) {
      folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "minio");
      try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
        port = free.getLocalPort();
      }
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    kill();
                    IoUtil.delete(folder.toFile(), true);
                  }));
    }
    System.setProperty("aws.disableEc2Metadata", "true");
    System.setProperty("aws.configFile", folder.resolve("none").toString());
    System.setProperty("aws.sharedCredentialsFile", folder.resolve("none").toString());
    System.setProperty("aws.accessKeyId", ACCESS_KEY);
    System.setProperty("aws.secretAccessKey", SECRET_KEY);
    System.setProperty("aws.region", "us-east-1");
    System.setProperty("aws.endpointUrlS3", "http://127.0.0.1:" + port);
    if (process == null || !process.isAlive()) {
      start();
    }
  }

  static S3Location newLocation() {
    return new S3Location(BUCKET, UUID.randomUUID() + "/");
  }

  static void start() throws IOException {
    Files.createDirectories(folder.resolve("data").resolve(BUCKET));
    ProcessBuilder builder =
        new ProcessBuilder(
                "minio",
                "server",
                folder.resolve("data").toString(),
                "--address",
                "127.0.0.1:" + port,
                "--certs-dir",
                folder.resolve("certs").toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("MINIO_"));
    builder
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                ACCESS_KEY,
                "MINIO_ROOT_PASSWORD",
                SECRET_KEY,
                "MINIO_UPDATE",
                "off",
                "MINIO_BROWSER",
                "off"));
    process = builder.start();
    try (S3Client client = Clients.create()) {
      await()
          .atMost(Duration.ofMinutes(1))
          .failFast(
              () ->
                  assertThat(process.isAlive())
                      .as(Files.readString(folder.resolve("log")))
                      .isTrue())
          .ignoreExceptionsInstanceOf(SdkException.class)
          .until(() -> client.listObjectsV2(request -> request.bucket(BUCKET).maxKeys(1)) != null);
    }
  }

  static void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }
}
