package dev.millrace.internal.s3;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.millrace.errors.MillraceException;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.Base64;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The content of a location's {@code owner} object.
 *
 * @param write new each time, so that no ETag ever comes back
 * @param commit a file that is committed, but perhaps not yet stored under its name
 */
record Owner(int version, UUID run, UUID write, @Nullable Commit commit) {
  static final String NAME = "owner";
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  static Owner of(UUID run, @Nullable Commit commit) {
    return new Owner(VERSION, run, UUID.randomUUID(), commit);
  }

  static Owner parse(byte[] bytes, String address) throws IOException {
    try {
      JsonNode tree = JSON.readTree(bytes);
      int version = tree.path("version").asInt();
      if (version > VERSION) {
        throw new MillraceException(
            "CHECKPOINT_TOO_NEW",
            "%s has format %d, and this Millrace reads format %d. Run the newer version that wrote it."
                .formatted(address, version, VERSION));
      }
      if (version != VERSION || !tree.hasNonNull("run") || !tree.hasNonNull("write")) {
        throw damaged(address);
      }
      return JSON.treeToValue(tree, Owner.class);
    } catch (JsonProcessingException | CharConversionException e) {
      throw damaged(address);
    }
  }

  byte[] toBytes() throws IOException {
    return JSON.writeValueAsBytes(this);
  }

  private static MillraceException damaged(String address) {
    return new MillraceException(
        "CHECKPOINT_DAMAGED",
        address
            + " is damaged. Stop every run on this location, then delete that object; the checkpoints stay.");
  }

  /** A file's name and bytes. */
  record Commit(String name, String base64) {
    static Commit of(String name, byte[] bytes) {
      return new Commit(name, Base64.getEncoder().encodeToString(bytes));
    }

    byte[] bytes() {
      return Base64.getDecoder().decode(base64);
    }
  }
}
