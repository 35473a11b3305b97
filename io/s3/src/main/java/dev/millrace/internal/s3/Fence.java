package dev.millrace.internal.s3;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.storage.StorageException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Lets one run at a time commit, with no lease and no clock.
 *
 * <p>S3 can make a write depend only on the object that is written. So taking over and committing
 * both swap the same object, {@link Owner}, by its ETag, and S3 puts them in one order. A commit
 * carries its file in that swap, and stores it under its own name afterwards. If it gets no further
 * than the swap, whoever swaps next stores the file first.
 */
final class Fence {
  private static final int ATTEMPTS = 20;

  private final Bucket bucket;
  private final UUID run = UUID.randomUUID();
  private volatile boolean lost;

  /** Of this run's last swap. Null after a failure, since that request may still take effect. */
  private @Nullable String eTag;

  Fence(Bucket bucket) {
    this.bucket = bucket;
  }

  /** Takes the location from whoever has it. False if other runs keep getting in between. */
  synchronized boolean claim() throws IOException {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      if (replace(read().orElse(null))) {
        requireConditionalWrites();
        return true;
      }
    }
    return false;
  }

  /** Creates the file if, and only if, this run has the location at that instant. */
  synchronized void commit(String name, byte[] bytes) throws IOException {
    settle();
    if (bucket.exists(name)) {
      throw new FileAlreadyExistsException(bucket.location().describe(name));
    }
    requireSwapped(swap(eTag, Owner.Commit.of(name, bytes)));
    String committed = eTag;
    eTag = null;
    bucket.put(name, bytes);
    requireSwapped(swap(committed, null));
  }

  /** Verifies the claim, and decides a failed commit: its file is now there, or never will be. */
  synchronized void settle() throws IOException {
    Stored stored = readOwn();
    if (!stored.eTag().equals(eTag)) {
      requireSwapped(replace(stored));
    }
  }

  /** Asks S3 whether this run still has the location, and throws if not. */
  void verify() throws IOException {
    readOwn();
  }

  /** Throws if the location is known to be lost. Makes no request. */
  void check() {
    if (lost) {
      throw fenced();
    }
  }

  private Stored readOwn() throws IOException {
    check();
    Optional<Stored> own = read().filter(stored -> stored.owner().run().equals(run));
    if (own.isEmpty()) {
      lost = true;
      throw fenced();
    }
    return own.get();
  }

  private boolean replace(@Nullable Stored stored) throws IOException {
    Owner.Commit commit = stored == null ? null : stored.owner().commit();
    if (commit != null && !bucket.exists(commit.name())) {
      bucket.put(commit.name(), commit.bytes());
    }
    return swap(stored == null ? null : stored.eTag(), null);
  }

  private boolean swap(@Nullable String expected, Owner.@Nullable Commit commit)
      throws IOException {
    Owner next = Owner.of(run, commit);
    eTag = null;
    eTag = bucket.putIf(Owner.NAME, expected, next.toBytes()).orElse(null);
    if (eTag == null) {
      // The SDK repeats a request whose answer was lost, and that repeat fails the condition.
      eTag = read().filter(stored -> stored.owner().equals(next)).map(Stored::eTag).orElse(null);
    }
    return eTag != null;
  }

  private void requireSwapped(boolean swapped) throws IOException {
    if (!swapped) {
      verify();
      throw new StorageException("an earlier request arrived late", "Try again.");
    }
  }

  /** Some servers ignore the condition, and on those two runs would both commit. */
  private void requireConditionalWrites() throws IOException {
    String neverGiven = '"' + "0".repeat(32) + '"';
    if (bucket.putIf(Owner.NAME, neverGiven, Owner.of(run, null).toBytes()).isPresent()) {
      throw new StorageException(
          "the server ignores If-Match, so it cannot keep two runs apart",
          "Use a server with conditional writes, or a mounted disk.");
    }
  }

  private Optional<Stored> read() throws IOException {
    try (Download input = new Download(bucket, Owner.NAME)) {
      return Optional.of(
          new Stored(
              Owner.parse(input.readAllBytes(), bucket.location().describe(Owner.NAME)),
              input.eTag()));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }

  private MillraceException fenced() {
    return new MillraceException(
        "CHECKPOINT_FENCED",
        "Another run has taken over the checkpoint location %s, or it was deleted, so this run ends. If both are meant to run, give each a location of its own."
            .formatted(bucket.location()));
  }

  private record Stored(Owner owner, String eTag) {}
}
