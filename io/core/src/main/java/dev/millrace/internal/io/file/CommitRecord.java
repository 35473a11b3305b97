package dev.millrace.internal.io.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.errors.MillraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/** A flow's last commit to a folder: the checkpoint, and the files that it publishes. */
record CommitRecord(long checkpointId, List<String> files) {
  private static final String HEADER = "millrace-commit 1";

  static Optional<CommitRecord> read(Path file) throws IOException {
    if (Files.notExists(file)) {
      return Optional.empty();
    }
    List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
    int last = lines.size() - 1;
    if (last < 2
        || !lines.get(0).equals(HEADER)
        || !lines.get(last).equals(checksum(lines.subList(0, last)))) {
      throw new MillraceException(
          "COMMIT_RECORD_UNREADABLE",
          "The file %s is damaged, or a newer Millrace wrote it. Restore it, or run that version. As a last resort, delete it and choose a checkpoint to start from."
              .formatted(file));
    }
    return Optional.of(new CommitRecord(Long.parseLong(lines.get(1)), lines.subList(2, last)));
  }

  /** Replaces the file in one step. The caller syncs its folder. */
  void write(Path file) throws IOException {
    List<String> lines = new ArrayList<>(List.of(HEADER, Long.toString(checkpointId)));
    lines.addAll(files);
    lines.add(checksum(lines));
    Path draft = file.resolveSibling(file.getFileName() + ".draft");
    Files.write(
        draft,
        lines,
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.WRITE,
        StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static String checksum(List<String> lines) {
    CRC32C checksum = new CRC32C();
    checksum.update(String.join("\n", lines).getBytes(UTF_8));
    return Long.toHexString(checksum.getValue());
  }
}
