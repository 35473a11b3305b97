package dev.millrace.internal.s3;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.storage.Storage;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A prefix in a bucket, with the same files as a local folder. The newest run has it. */
final class S3Storage implements Storage {
  private static final Logger LOG = LoggerFactory.getLogger(S3Storage.class);

  /** Files here decide what a recovery finds. Any other counts only once one of these names it. */
  private static final String COMMITS = "checkpoints/";

  private static final int WATCH_SECONDS = 1;
  private static final int READ_BUFFER_BYTES = 1 << 16;

  private final Bucket bucket;
  private final Fence fence;
  private final ScheduledExecutorService watch =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "millrace-s3-owner");
            thread.setDaemon(true);
            return thread;
          });
  private volatile boolean claimed;

  S3Storage(Bucket bucket) {
    this.bucket = bucket;
    this.fence = new Fence(bucket);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The watch reports through the fence.
  public boolean tryLock() throws IOException {
    claimed = fence.claim();
    if (claimed) {
      watch.scheduleWithFixedDelay(
          this::lookForRival, WATCH_SECONDS, WATCH_SECONDS, TimeUnit.SECONDS);
    }
    return claimed;
  }

  @Override
  public void checkClaim() {
    fence.check();
  }

  @Override
  public void create(String name, Content content) throws IOException {
    fence.check();
    if (name.startsWith(COMMITS)) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      content.writeTo(bytes);
      fence.commit(name, bytes.toByteArray());
      return;
    }
    Upload upload = new Upload(bucket, name);
    try {
      content.writeTo(upload);
      upload.finish();
    } finally {
      upload.abandon();
    }
  }

  @Override
  public InputStream read(String name) throws IOException {
    return new BufferedInputStream(new Download(bucket, name), READ_BUFFER_BYTES);
  }

  @Override
  public List<String> list(String folder) throws IOException {
    if (claimed) {
      fence.settle();
    }
    return bucket.list(folder);
  }

  /**
   * A takeover between the two requests does no harm. The file was listed, and found to be of no
   * use, while this run still had the location, and the new run never writes that name again.
   */
  @Override
  public void delete(String name) throws IOException {
    fence.verify();
    bucket.delete(name);
  }

  @Override
  public Path scratchDirectory() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  @Override
  public String describe(String name) {
    return bucket.location().describe(name);
  }

  @Override
  public void close() {
    watch.shutdownNow();
    bucket.client().close();
  }

  /** Without this, a fenced run would go on writing to its sink until its next checkpoint. */
  private void lookForRival() {
    try {
      fence.verify();
    } catch (IOException | MillraceException e) {
      LOG.debug("Checking the owner of {}: {}", bucket.location(), e.getMessage());
    }
  }
}
