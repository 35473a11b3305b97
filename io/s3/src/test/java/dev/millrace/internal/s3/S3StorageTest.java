package dev.millrace.internal.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.checkpoint.CheckpointStore;
import dev.millrace.internal.storage.Location;
import dev.millrace.internal.storage.Storage;
import dev.millrace.internal.storage.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;

@Tag("external")
@ExtendWith(Minio.class)
class S3StorageTest {
  private final S3Location location = Minio.newLocation();

  @Test
  void storesFilesOfAnySizeOnce() throws IOException {
    try (Storage storage = location.resolve("é %2E+").open()) {
      storage.tryLock();
      for (int size : List.of(0, 100, Upload.PART_BYTES + 1)) {
        byte[] bytes = random(size);
        String name = "state/" + size;
        storage.create(name, output -> output.write(bytes));
        assertThatThrownBy(() -> storage.create(name, output -> output.write(random(size + 1))))
            .isInstanceOf(FileAlreadyExistsException.class);
        try (InputStream input = storage.read(name)) {
          assertThat(Arrays.mismatch(input.readAllBytes(), bytes)).isEqualTo(-1);
        }
        assertThat(storage.list("state")).containsExactly(name);
        storage.delete(name);
        assertThatThrownBy(() -> storage.read(name)).isInstanceOf(NoSuchFileException.class);
      }
    }
  }

  @Test
  void aFailedUploadLeavesNoFileAndNoParts() throws IOException {
    try (Storage storage = location.open();
        S3Client client = Clients.create()) {
      Supplier<List<MultipartUpload>> uploads =
          () ->
              client
                  .listMultipartUploads(
                      request -> request.bucket(Minio.BUCKET).prefix(location.key("state/a")))
                  .uploads();
      assertThatThrownBy(
              () ->
                  storage.create(
                      "state/a",
                      output -> {
                        output.write(random(Upload.PART_BYTES + 1));
                        assertThat(uploads.get()).hasSize(1);
                        throw new IOException("broken");
                      }))
          .hasMessage("broken");
      assertThat(storage.list("state")).isEmpty();
      assertThat(uploads.get()).isEmpty();
    }
  }

  @Test
  void aDownloadGoesOnAfterTheServerRestarts() throws IOException {
    byte[] bytes = random(3 * Upload.PART_BYTES);
    try (Storage storage = location.open()) {
      storage.create("state/a", output -> output.write(bytes));
      try (InputStream resumed = storage.read("state/a");
          InputStream cut = storage.read("state/a")) {
        Minio.kill();
        assertThatThrownBy(cut::readAllBytes)
            .isInstanceOf(StorageException.class)
            .hasMessageContaining("no answer from S3");
        Minio.start();
        assertThat(Arrays.mismatch(resumed.readAllBytes(), bytes)).isEqualTo(-1);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "aws.accessKeyId,hunter2,InvalidAccessKeyId,AWS_ACCESS_KEY_ID",
    "aws.secretAccessKey,hunter2,SignatureDoesNotMatch,AWS_SECRET_ACCESS_KEY"
  })
  void wrongKeysAreNamedButNotShown(String property, String value, String cause, String fix) {
    System.setProperty(property, value);
    assertRefused(location, "CHECKPOINT_IO", location.toString(), cause, fix);
  }

  @Test
  void keysInTheEndpointAreRefused() {
    System.setProperty(
        "aws.endpointUrlS3",
        System.getProperty("aws.endpointUrlS3").replace("//", "//me:hunter2@"));
    assertRefused(location, "INVALID_S3_SETTINGS", "https://host:port");
  }

  @Test
  void aMissingBucketIsNamed() {
    assertRefused(new S3Location("absent", ""), "s3://absent", "Create the bucket `absent`");
  }

  @ParameterizedTest
  @CsvSource({
    "'{\"version\":2}',CHECKPOINT_TOO_NEW",
    "'{\"vers',CHECKPOINT_DAMAGED",
    "'',CHECKPOINT_DAMAGED"
  })
  void anUnreadableOwnerIsLeftAlone(String content, String errorClass) throws IOException {
    try (Storage storage = location.open()) {
      storage.create("owner", output -> output.write(content.getBytes(UTF_8)));
      assertRefused(location, errorClass, location + "/owner");
      try (InputStream owner = storage.read("owner")) {
        assertThat(owner).hasContent(content);
      }
    }
  }

  private static void assertRefused(Location location, String... expected) {
    Throwable refusal = catchThrowable(() -> CheckpointStore.claim(location));
    assertThat(refusal).isInstanceOf(MillraceException.class).hasMessageContainingAll(expected);
    StringWriter trace = new StringWriter();
    refusal.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain("hunter2", Minio.ACCESS_KEY, Minio.SECRET_KEY);
  }

  private static byte[] random(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }
}
