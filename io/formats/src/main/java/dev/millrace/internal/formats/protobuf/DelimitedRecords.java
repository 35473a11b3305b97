package dev.millrace.internal.formats.protobuf;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.file.Framing;
import dev.millrace.internal.io.file.LineParser;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import org.jspecify.annotations.Nullable;

/** The messages of one file, each after its length as a varint. */
final class DelimitedRecords implements LineParser, Framing {
  private static final int MAX_LENGTH_BYTES = 5;

  private final RowMapping rows;
  private final ParseMode mode;

  private final RowWriter nulls = new RowWriter();
  private @Nullable String problem;

  DelimitedRecords(RowMapping rows, ParseMode mode) {
    this.rows = rows;
    this.mode = mode;
  }

  @Override
  public Framing framing() {
    return this;
  }

  @Override
  public boolean isBinary() {
    return true;
  }

  /**
   * An absurd length is never reached, so such a record runs into the file's end or the size limit.
   */
  @Override
  public int measure(Bytes ahead, boolean last) {
    int prefix = prefixLength(ahead);
    long length = 0;
    for (int i = prefix - 1; i >= 0; i--) {
      length = length << 7 | (ahead.byteAt(i) & 0x7F);
    }
    return prefix == UNKNOWN || prefix + length > ahead.length()
        ? UNKNOWN
        : (int) (prefix + length);
  }

  @Override
  public boolean isWhole(Bytes record) {
    return measure(record, true) != UNKNOWN;
  }

  @Override
  public @Nullable Row read(Bytes record, long number) {
    problem = null;
    try {
      if (!isWhole(record)) {
        throw new InvalidProtocolBufferException(
            "the file ends before the message does, or its messages have no length in front");
      }
      return rows.read(record, prefixLength(record));
    } catch (InvalidProtocolBufferException e) {
      problem = ProtobufFunctions.clause(e);
      if (mode == ParseMode.FAILFAST) {
        throw new MillraceException(
            "MALFORMED_PROTOBUF_MESSAGE",
            "A Protobuf record is malformed: %s. To go on past such records, set the option `mode` to PERMISSIVE or DROPMALFORMED."
                .formatted(problem));
      }
      return mode == ParseMode.PERMISSIVE ? nulls.start(rows.type().size()).finish() : null;
    }
  }

  @Override
  public @Nullable Row next() {
    return null;
  }

  @Override
  public boolean malformed() {
    return problem != null;
  }

  @Override
  public String problem() {
    return requireNonNull(problem);
  }

  private static int prefixLength(Bytes record) {
    for (int i = 0; i < Math.min(record.length(), MAX_LENGTH_BYTES); i++) {
      if (record.byteAt(i) >= 0) {
        return i + 1;
      }
    }
    return UNKNOWN;
  }
}
