package dev.millrace.internal.s3;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.internal.storage.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.agrona.CloseHelper;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * Reads an object, and goes on where it was if the connection breaks: a merge may leave one idle
 * for long. A transfer that is cut short never looks like the file's end, which would count as
 * damage.
 */
final class Download extends InputStream {
  private static final int ATTEMPTS = 3;

  private final Bucket bucket;
  private final String name;
  private final long length;
  private final String eTag;
  private ResponseInputStream<GetObjectResponse> body;
  private long position;

  Download(Bucket bucket, String name) throws IOException {
    this.bucket = bucket;
    this.name = name;
    this.body = bucket.get(name, 0);
    this.length = requireNonNullElse(body.response().contentLength(), -1L);
    this.eTag = requireNonNullElse(body.response().eTag(), "");
    if (length < 0 || eTag.isEmpty()) {
      close();
      throw new StorageException(
          "the answer has no length or no ETag", "Check that the endpoint is an S3 server.");
    }
  }

  String eTag() {
    return eTag;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] array, int offset, int count) throws IOException {
    if (count == 0) {
      return 0;
    }
    if (position == length) {
      return -1;
    }
    for (int attempt = 1; ; attempt++) {
      try {
        int read = body.read(array, offset, count);
        if (read < 0) {
          throw new EOFException("the transfer was cut short");
        }
        position += read;
        return read;
      } catch (IOException | SdkException e) {
        if (attempt == ATTEMPTS) {
          throw Failures.of(e, bucket.location(), name);
        }
        resume();
      }
    }
  }

  private void resume() throws IOException {
    body.abort();
    body = bucket.get(name, position);
    if (!eTag.equals(body.response().eTag())) {
      throw new StorageException(name + " changed while it was read", "Try again.");
    }
  }

  @Override
  public void close() {
    if (position != length) {
      body.abort(); // Closing alone would first download the rest.
    }
    CloseHelper.quietClose(body);
  }
}
