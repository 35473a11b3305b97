package dev.millrace.internal.formats.protobuf;

import static dev.millrace.internal.types.AtomicType.BINARY;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.formats.FormatCalls;
import dev.millrace.internal.formats.registry.BadFrame;
import dev.millrace.internal.formats.registry.WireHeader;
import dev.millrace.internal.function.ConstantOptions;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One Protobuf message from and to a struct, plain or in Confluent's wire format. */
public final class ProtobufFunctions {
  private static final String FROM = "from_protobuf";
  private static final String TO = "to_protobuf";

  /** The descriptor set of {@code message M { optional int32 id = 1; }}. */
  private static final String SAMPLE = "X'0A140A016D220F0A014D120A0A026964180120012805'";

  private ProtobufFunctions() {}

  @SqlFunction(
      name = FROM,
      summary =
          "Parses a Protobuf message, given its name and a descriptor set (a path or bytes), or only the options of a schema registry.",
      example = "from_protobuf(X'0807', 'M', " + SAMPLE + ")",
      result = "{7}")
  public static Expr fromProtobuf(Expressions sql, Expr data, Expr messageName, Expr descriptor) {
    return fromProtobuf(sql, data, messageName, descriptor, ConstantOptions.NONE);
  }

  @SqlFunction(name = FROM)
  public static Expr fromProtobuf(
      Expressions sql, Expr data, Expr messageName, Expr descriptor, Expr options) {
    return reading(sql, data, MessageChoice.given(sql, FROM, messageName, descriptor, options));
  }

  @SqlFunction(name = FROM)
  public static Expr fromProtobuf(Expressions sql, Expr data, Expr options) {
    return reading(sql, data, MessageChoice.registered(sql, FROM, options));
  }

  @SqlFunction(
      name = TO,
      summary =
          "A struct as a Protobuf message, given its name and a descriptor set (a path or bytes), or only the options of a schema registry.",
      example = "hex(to_protobuf(named_struct('id', 7), 'M', " + SAMPLE + "))",
      result = "0807")
  public static Expr toProtobuf(Expressions sql, Expr value, Expr messageName, Expr descriptor) {
    return toProtobuf(sql, value, messageName, descriptor, ConstantOptions.NONE);
  }

  @SqlFunction(name = TO)
  public static Expr toProtobuf(
      Expressions sql, Expr value, Expr messageName, Expr descriptor, Expr options) {
    return writing(sql, value, MessageChoice.given(sql, TO, messageName, descriptor, options));
  }

  @SqlFunction(name = TO)
  public static Expr toProtobuf(Expressions sql, Expr value, Expr options) {
    return writing(sql, value, MessageChoice.registered(sql, TO, options));
  }

  private static Expr reading(Expressions sql, Expr data, MessageChoice choice) {
    return sql.invoke(
        FROM,
        ProtobufFunctions.class,
        "decode",
        choice.rows().type(),
        choice.arguments(FormatCalls.input(sql, FROM, data, BINARY)));
  }

  private static Expr writing(Expressions sql, Expr value, MessageChoice choice) {
    if (!(value.type() instanceof StructType)) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.NON_STRUCT_TYPE",
          "`to_protobuf` takes a struct, not %s. Wrap the value in struct(...)."
              .formatted(value.type().sql()));
    }
    return sql.invoke(TO, ProtobufFunctions.class, "encode", BINARY, choice.arguments(value));
  }

  /** Scratch that reads the message of its call. */
  public static final class Decoder {
    private final RowMapping rows;
    private final @Nullable WriterSchemas writers;
    private final boolean failFast;
    private final FunctionContext context;

    public Decoder(CallSite site) {
      MessageChoice choice = MessageChoice.of(site);
      Options options = ConstantOptions.of(FROM, choice.options());
      rows = choice.rows();
      writers =
          choice.schemaId() == MessageChoice.UNFRAMED
              ? null
              : new WriterSchemas(MessageChoice.registry(options), choice.message());
      failFast = FormatCalls.failsFast(options, ParseMode.FAILFAST);
      context = site.context();
    }

    private Row read(Bytes data) throws IOException {
      if (writers != null) {
        return rows.read(data, writers.skipFrame(data));
      }
      // No message starts with a zero byte, since no field has the number 0.
      if (WireHeader.isPresent(data)) {
        throw new InvalidProtocolBufferException(
            "it starts with a schema registry header (Confluent's wire format, schema id %d), so pass the options `%s` and `schema.registry.subject` in place of the descriptor"
                .formatted(WireHeader.schemaId(data), MessageChoice.ADDRESS));
      }
      return rows.read(data, 0);
    }
  }

  /** Scratch that writes the message of its call. */
  public static final class Encoder {
    private final MessageMapping messages;
    private final BytesBuilder out = new BytesBuilder();
    private final int frameLength;

    public Encoder(CallSite site) {
      MessageChoice choice = MessageChoice.of(site);
      Descriptor message = choice.message();
      messages = new MessageMapping((StructType) site.argumentType(0), message);
      if (choice.schemaId() != MessageChoice.UNFRAMED) {
        WireHeader.append(out, choice.schemaId());
        out.append(MessageIndexes.of(message));
      }
      frameLength = out.length();
    }
  }

  public static @Nullable Row decode(
      Bytes data,
      Bytes name,
      Bytes descriptorSet,
      int schemaId,
      Row options,
      @Scratch Decoder decoder) {
    try {
      return decoder.read(data);
    } catch (IOException | BadFrame e) {
      decoder.context.countMalformed();
      if (decoder.failFast) {
        throw new MillraceException(
            "MALFORMED_PROTOBUF_MESSAGE",
            "A record is not a valid %s: %s. To read such records as NULL, set the option `mode` to PERMISSIVE."
                .formatted(name, clause(e)));
      }
      return null;
    }
  }

  public static Bytes encode(
      Row value,
      Bytes name,
      Bytes descriptorSet,
      int schemaId,
      Row options,
      @Scratch Encoder encoder) {
    encoder.out.setLength(encoder.frameLength);
    return encoder.out.append(encoder.messages.toMessage(value).toByteArray()).view();
  }

  /** The library's messages end in a full stop. */
  static String clause(Exception problem) {
    return String.valueOf(problem.getMessage()).replaceFirst("\\.$", "");
  }
}
