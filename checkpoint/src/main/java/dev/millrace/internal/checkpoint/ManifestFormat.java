package dev.millrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.changelog.DamagedFileException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** A manifest's file: a line of JSON with the version and the checksum of the rest, then JSON. */
final class ManifestFormat {
  private static final int VERSION = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

  private ManifestFormat() {}

  static void write(Manifest manifest, OutputStream output) throws IOException {
    byte[] body = JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(manifest);
    output.write(
        ("{\"formatVersion\":" + VERSION + ",\"crc32c\":" + checksum(body) + "}\n")
            .getBytes(UTF_8));
    output.write(body);
  }

  static Manifest read(byte[] content, String file) throws IOException {
    int headerEnd = 0;
    while (headerEnd < content.length && content[headerEnd] != '\n') {
      headerEnd++;
    }
    try {
      JsonNode header = JSON.readTree(new String(content, 0, headerEnd, UTF_8));
      int version = header.path("formatVersion").asInt();
      if (version > VERSION) {
        throw new MillraceException(
            "CHECKPOINT_TOO_NEW",
            "%s has checkpoint format %d, and this Millrace reads format %d. Run the newer Millrace that wrote it, or use another checkpoint location."
                .formatted(file, version, VERSION));
      }
      if (version != VERSION || headerEnd == content.length) {
        throw new DamagedFileException(file, "has no valid header");
      }
      byte[] body = Arrays.copyOfRange(content, headerEnd + 1, content.length);
      if (header.path("crc32c").asLong(-1) != checksum(body)) {
        throw new DamagedFileException(file, "fails its checksum");
      }
      return JSON.readValue(body, Manifest.class);
    } catch (JsonProcessingException e) {
      throw new DamagedFileException(file, "is not a readable manifest");
    }
  }

  private static long checksum(byte[] body) {
    CRC32C checksum = new CRC32C();
    checksum.update(body);
    return checksum.getValue();
  }
}
