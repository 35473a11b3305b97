package dev.millrace.internal.s3;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * Writes a new object of unknown length, holding one part in memory. It appears at {@link #finish}.
 */
final class Upload extends OutputStream {
  private static final Logger LOG = LoggerFactory.getLogger(Upload.class);

  /** Parts grow by this much after each thousand, so S3's 10,000 parts hold 430 GiB. */
  static final int PART_BYTES = 8 << 20;

  private final Bucket bucket;
  private final String name;
  private final String bucketName;
  private final String key;
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
  private final List<CompletedPart> parts = new ArrayList<>();
  private @Nullable String uploadId;

  Upload(Bucket bucket, String name) {
    this.bucket = bucket;
    this.name = name;
    this.bucketName = bucket.location().bucket();
    this.key = bucket.location().key(name);
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] array, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int room = PART_BYTES * (1 + parts.size() / 1000) - buffer.size();
      if (room == 0) {
        sendPart();
      } else {
        int count = Math.min(room, length - done);
        buffer.write(array, offset + done, count);
        done += count;
      }
    }
  }

  void finish() throws IOException {
    if (uploadId == null) {
      bucket.put(name, buffer.toByteArray());
      return;
    }
    sendPart();
    Optional<?> completed =
        bucket.callIf(
            name,
            s3 ->
                s3.completeMultipartUpload(
                    request ->
                        request
                            .bucket(bucketName)
                            .key(key)
                            .uploadId(uploadId)
                            .ifNoneMatch("*")
                            .multipartUpload(upload -> upload.parts(parts))));
    if (completed.isEmpty()) {
      throw new FileAlreadyExistsException(bucket.location().describe(name));
    }
    uploadId = null;
  }

  /** Frees the parts of an upload that did not finish. */
  void abandon() {
    if (uploadId != null) {
      try {
        bucket.call(
            name,
            s3 ->
                s3.abortMultipartUpload(
                    request -> request.bucket(bucketName).key(key).uploadId(uploadId)));
      } catch (IOException e) {
        LOG.debug("The parts of {} stay behind: {}", key, e.getMessage());
      }
    }
  }

  private void sendPart() throws IOException {
    if (uploadId == null) {
      uploadId =
          bucket
              .call(
                  name,
                  s3 -> s3.createMultipartUpload(request -> request.bucket(bucketName).key(key)))
              .uploadId();
    }
    int number = parts.size() + 1;
    byte[] bytes = buffer.toByteArray();
    String eTag =
        bucket
            .call(
                name,
                s3 ->
                    s3.uploadPart(
                        request ->
                            request
                                .bucket(bucketName)
                                .key(key)
                                .uploadId(uploadId)
                                .partNumber(number)
                                .contentMD5(Md5Utils.md5AsBase64(bytes)),
                        RequestBody.fromContentProvider(
                            () -> new ByteArrayInputStream(bytes),
                            bytes.length,
                            "application/octet-stream")))
            .eTag();
    parts.add(CompletedPart.builder().partNumber(number).eTag(eTag).build());
    buffer.reset();
  }
}
