package dev.millrace.internal.formats.avro;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.formats.FormatCalls;
import dev.millrace.internal.formats.registry.BadFrame;
import dev.millrace.internal.formats.registry.SchemaRegistry;
import dev.millrace.internal.formats.registry.WireHeader;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import org.agrona.collections.Int2ObjectHashMap;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Scratch of {@code from_avro}. */
public final class AvroDecoder {
  private static final Logger LOG = LoggerFactory.getLogger(AvroDecoder.class);
  private static final String FRAMED =
      "it seems to start with the 5-byte header of Confluent's wire format, with the schema id %d. Read such records with from_avro(data, subject, schemaRegistryAddress)";

  private final CallSite site;
  private final Schema readerSchema;
  private final @Nullable SchemaRegistry registry;
  private final AvroReader ownReader;
  private final Int2ObjectHashMap<AvroReader> readersById = new Int2ObjectHashMap<>();
  private final boolean failFast;
  private final AvroInput in = new AvroInput();
  private final RowWriter holder = new RowWriter();
  private final Value result = new Value();
  private boolean warned;

  public AvroDecoder(CallSite site) {
    CallSchema call = CallSchema.of(site);
    this.site = site;
    readerSchema = call.reader();
    registry = call.registry();
    failFast = FormatCalls.failsFast(call.options(), ParseMode.FAILFAST);
    try {
      ownReader = AvroReaders.of(call.schema(), readerSchema, site.type());
    } catch (BadAvro unfit) {
      throw new AnalysisException(
          "INVALID_AVRO_SCHEMA",
          "Correct the schema of `from_avro`: %s.".formatted(unfit.getMessage()));
    }
    readersById.put(call.id(), ownReader);
  }

  @Nullable Value decode(Bytes record) {
    holder.start(1);
    try {
      if (registry != null) {
        readerFor(registry, WireHeader.schemaId(record))
            .read(in.wrap(record, WireHeader.LENGTH), holder, 0);
      } else {
        ownReader.read(in.wrap(record, 0), holder, 0);
        // A header often decodes as zeros and empty strings, and then only the bytes left over
        // betray it.
        if (in.available() > 0 && WireHeader.isPresent(record)) {
          throw new BadAvro("bytes are left over");
        }
      }
    } catch (IOException | AvroRuntimeException | BadFrame failure) {
      malformed(record, BadAvro.problem(failure));
    }
    return holder.finish().get(0, result);
  }

  private AvroReader readerFor(SchemaRegistry schemas, int id) throws BadAvro {
    AvroReader reader = readersById.get(id);
    if (reader == null) {
      reader = AvroReaders.of(AvroSchemas.parse(schemas.byId(id)), readerSchema, site.type());
      readersById.put(id, reader);
    }
    return reader;
  }

  private void malformed(Bytes record, String cause) {
    site.context().countMalformed();
    boolean framed = registry == null && WireHeader.isPresent(record);
    String problem =
        framed ? cause + ", and " + FRAMED.formatted(WireHeader.schemaId(record)) : cause;
    if (failFast) {
      throw new MillraceException(
          "MALFORMED_AVRO_MESSAGE",
          "An Avro record is malformed: %s.%s"
              .formatted(
                  problem,
                  framed
                      ? ""
                      : " To read such records as NULLs, set the option `mode` to PERMISSIVE."));
    }
    if (framed && !warned) {
      warned = true;
      LOG.warn("An Avro record is malformed: {}. Any more are only counted.", problem);
    }
    holder.start(1);
    if (site.type() instanceof StructType struct) {
      holder.setRow(0, new RowWriter().start(struct.size()).finish());
    }
  }
}
