package dev.millrace.internal.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.millrace.internal.storage.Storage;
import dev.millrace.internal.storage.StorageException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.DelegatingS3Client;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;

@Tag("external")
@ExtendWith(Minio.class)
class FenceTest {
  private static final String FILE = "checkpoints/1";

  private final S3Location location = Minio.newLocation();

  /** What happens around the writes of the storage that {@link #disturbed} gives. */
  private BiFunction<
          PutObjectRequest, Function<PutObjectRequest, PutObjectResponse>, PutObjectResponse>
      network = (request, send) -> send.apply(request);

  @Test
  void aFencedRunNeitherCommitsNorPrunes() throws IOException {
    try (Storage committer = claimed(location.open())) {
      commit(committer, FILE);
      try (Storage pruner = claimed(location.open());
          Storage next = claimed(location.open())) {
        assertThatThrownBy(() -> commit(committer, "checkpoints/2"))
            .hasMessageContaining("CHECKPOINT_FENCED");
        assertThatThrownBy(() -> pruner.delete(FILE)).hasMessageContaining("CHECKPOINT_FENCED");
        assertThat(next.list("checkpoints")).containsExactly(FILE);
        assertThatThrownBy(() -> commit(next, FILE)).isInstanceOf(FileAlreadyExistsException.class);
      }
    }
  }

  @Test
  void aReaderFencesNobody() throws IOException {
    try (Storage run = claimed(location.open());
        Storage reader = location.open()) {
      assertThat(reader.list("checkpoints")).isEmpty();
      commit(run, FILE);
      assertThat(reader.list("checkpoints")).containsExactly(FILE);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void whatANewRunFindsIsFinalWhereverTheOldOnePaused(int write) throws IOException {
    try (Storage old = claimed(disturbed());
        Storage next = location.open()) {
      List<String> found = new ArrayList<>();
      AtomicInteger writes = new AtomicInteger();
      network =
          (request, send) -> {
            if (writes.getAndIncrement() == write) {
              assertThatCode(() -> found.addAll(claimed(next).list("checkpoints")))
                  .doesNotThrowAnyException();
            }
            return send.apply(request);
          };
      assertThatThrownBy(() -> commit(old, FILE)).hasMessageContaining("CHECKPOINT_FENCED");
      assertThat(found).hasSize(write == 0 ? 0 : 1).isEqualTo(next.list("checkpoints"));
    }
  }

  @Test
  void aCommitThatArrivesAfterTheRecoveryHasNoEffect() throws IOException {
    try (Storage run = claimed(disturbed())) {
      List<Runnable> late = new ArrayList<>();
      network =
          (request, send) -> {
            if (!late.isEmpty()) {
              return send.apply(request);
            }
            late.add(() -> send.apply(request));
            throw SdkClientException.create("", new SocketTimeoutException());
          };
      assertThatThrownBy(() -> commit(run, FILE)).isInstanceOf(StorageException.class);
      assertThat(run.list("checkpoints")).isEmpty();
      assertThatThrownBy(late.get(0)::run).isInstanceOf(SdkException.class);
      assertThat(run.list("checkpoints")).isEmpty();
    }
  }

  @Test
  void aWriteThatIsRepeatedAfterALostAnswerSucceeds() throws IOException {
    network =
        (request, send) -> {
          send.apply(request);
          return send.apply(request);
        };
    try (Storage run = claimed(disturbed())) {
      commit(run, FILE);
      commit(run, "state/a");
      assertThat(run.list("checkpoints")).containsExactly(FILE);
    }
  }

  @Test
  void aServerThatIgnoresConditionsIsRefused() throws IOException {
    network =
        (request, send) -> send.apply(request.toBuilder().ifMatch(null).ifNoneMatch(null).build());
    try (Storage run = disturbed()) {
      assertThatThrownBy(run::tryLock).hasMessageContaining("ignores If-Match");
    }
  }

  @Test
  void ofRunsThatStartTogetherOneIsLeft() throws Exception {
    List<Storage> runs = Stream.generate(location::open).limit(6).toList();
    ExecutorService threads = Executors.newFixedThreadPool(runs.size());
    try {
      for (Future<Boolean> claim :
          threads.invokeAll(runs.stream().<Callable<Boolean>>map(run -> run::tryLock).toList())) {
        assertThat(claim.get()).isTrue();
      }
      assertThat(
              runs.stream()
                  .map(run -> catchThrowable(() -> commit(run, "checkpoints/" + UUID.randomUUID())))
                  .filter(Objects::nonNull)
                  .toList())
          .hasSize(runs.size() - 1)
          .allMatch(fault -> fault.getMessage().contains("CHECKPOINT_FENCED"));
    } finally {
      threads.shutdown();
      CloseHelper.closeAll(runs);
    }
  }

  private Storage disturbed() {
    S3Client client =
        new DelegatingS3Client(Clients.create()) {
          @Override
          public PutObjectResponse putObject(PutObjectRequest request, RequestBody body) {
            return network.apply(request, sent -> super.putObject(sent, body));
          }
        };
    return new S3Storage(new Bucket(client, location));
  }

  private static Storage claimed(Storage storage) throws IOException {
    assertThat(storage.tryLock()).isTrue();
    return storage;
  }

  private static void commit(Storage storage, String name) throws IOException {
    storage.create(name, output -> output.write(7));
  }
}
