package dev.millrace.internal.s3;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.utils.Md5Utils;

/** The requests for one location's objects. All failures are {@link IOException}s. */
record Bucket(S3Client client, S3Location location) {
  <T> T call(String name, Function<S3Client, T> request) throws IOException {
    try {
      return request.apply(client);
    } catch (SdkException e) {
      throw Failures.of(e, location, name);
    }
  }

  /** Empty if the write's condition did not hold. */
  <T> Optional<T> callIf(String name, Function<S3Client, T> write) throws IOException {
    try {
      return Optional.of(write.apply(client));
    } catch (SdkException e) {
      if (Failures.isConflict(e)) {
        return Optional.empty();
      }
      throw Failures.of(e, location, name);
    }
  }

  ResponseInputStream<GetObjectResponse> get(String name, long from) throws IOException {
    return call(
        name,
        s3 ->
            s3.getObject(
                request ->
                    request
                        .bucket(location.bucket())
                        .key(location.key(name))
                        .range(from == 0 ? null : "bytes=" + from + "-")));
  }

  /**
   * Writes only over the object with this ETag or, given none, only where there is no object.
   *
   * @return the new ETag; empty if the condition did not hold, perhaps because an earlier attempt
   *     of this same call got through
   */
  Optional<String> putIf(String name, @Nullable String eTag, byte[] bytes) throws IOException {
    return callIf(
        name,
        s3 ->
            s3.putObject(
                    request ->
                        request
                            .bucket(location.bucket())
                            .key(location.key(name))
                            .ifMatch(eTag)
                            .ifNoneMatch(eTag == null ? "*" : null)
                            .contentMD5(Md5Utils.md5AsBase64(bytes)),
                    RequestBody.fromBytes(bytes))
                .eTag());
  }

  /** Creates an object, or finds that it is there with these very bytes. */
  void put(String name, byte[] bytes) throws IOException {
    if (putIf(name, null, bytes).isEmpty()) {
      try (InputStream stored = new Download(this, name)) {
        if (!Arrays.equals(stored.readNBytes(bytes.length + 1), bytes)) {
          throw new FileAlreadyExistsException(location.describe(name));
        }
      }
    }
  }

  List<String> list(String folder) throws IOException {
    String prefix = location.key(folder + "/");
    return call(
        folder,
        s3 ->
            s3
                .listObjectsV2Paginator(
                    request -> request.bucket(location.bucket()).prefix(prefix).delimiter("/"))
                .stream()
                .flatMap(Bucket::keysAndFolders)
                .filter(
                    key -> !key.equals(prefix)) // Consoles make such an object to show a folder.
                .map(
                    key ->
                        key.substring(
                            location.prefix().length(), key.length() - (key.endsWith("/") ? 1 : 0)))
                .toList());
  }

  private static Stream<String> keysAndFolders(ListObjectsV2Response page) {
    return Stream.concat(
        page.contents().stream().map(S3Object::key),
        page.commonPrefixes().stream().map(CommonPrefix::prefix));
  }

  boolean exists(String name) throws IOException {
    try {
      new Download(this, name).close();
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  void delete(String name) throws IOException {
    call(
        name,
        s3 ->
            s3.deleteObject(request -> request.bucket(location.bucket()).key(location.key(name))));
  }
}
