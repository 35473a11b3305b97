package dev.millrace.internal.formats.avro;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.file.Framing;
import dev.millrace.internal.io.file.LineParser;
import dev.millrace.internal.io.file.TextFile;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Reads a container file block by block. Nothing separates records, so a block is read whole or not
 * at all.
 */
final class ContainerBlocks implements LineParser {
  private final StructType type;
  private final ParseMode mode;
  private final AvroInput in = new AvroInput();
  private final RowWriter records = new RowWriter();
  private final Row record = new Row();
  private @Nullable ContainerHeader header;
  private @Nullable AvroReader reader;
  private String fileProblem = "the file's header is cut short";
  private Row block = records.start(0).finish();
  private int nextRecord;
  private String problem = "";

  ContainerBlocks(TextFile file, @Nullable Schema readerSchema, StructType type, ParseMode mode)
      throws IOException {
    this.type = type;
    this.mode = mode;
    try {
      header = ContainerHeader.of(file);
      if (header != null) {
        reader =
            AvroReaders.of(
                header.schema(), requireNonNullElse(readerSchema, header.schema()), type);
      }
    } catch (BadAvro unreadable) {
      fileProblem = BadAvro.problem(unreadable);
    }
  }

  @Override
  public @Nullable Row read(Bytes piece, long number) {
    problem = "";
    records.start(0);
    try {
      decode(piece);
    } catch (IOException | AvroRuntimeException failure) {
      problem = BadAvro.problem(failure);
      if (mode == ParseMode.FAILFAST) {
        throw new MillraceException(
            "MALFORMED_AVRO_MESSAGE",
            "A block of an Avro file is malformed: %s. To skip such blocks, set the option `mode` to DROPMALFORMED."
                .formatted(problem));
      }
      records.start(0);
      if (mode == ParseMode.PERMISSIVE) {
        records.add();
      }
    }
    block = records.finish();
    nextRecord = 0;
    return next();
  }

  private void decode(Bytes piece) throws IOException {
    if (header != null && header.matches(piece)) {
      return;
    }
    if (header == null || reader == null) {
      throw new BadAvro(fileProblem);
    }
    for (long count = header.open(piece, in); count > 0; count--) {
      reader.read(in, records, records.add());
    }
    if (in.available() > 0) {
      throw new BadAvro("bytes are left after its last record");
    }
  }

  @Override
  public @Nullable Row next() {
    if (nextRecord == block.size()) {
      return null;
    }
    int index = nextRecord++;
    return block.isNull(index)
        ? new RowWriter().start(type.size()).finish()
        : block.getRow(index, record);
  }

  @Override
  public boolean malformed() {
    return !problem.isEmpty();
  }

  @Override
  public String problem() {
    return problem;
  }

  @Override
  public Framing framing() {
    return requireNonNullElse(header, ContainerHeader.FIRST_PIECE);
  }

  @Override
  public boolean isWhole(Bytes piece) {
    return false;
  }
}
