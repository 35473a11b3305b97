package dev.millrace.internal.json;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.function.ConstantOptions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.Carrier;
import org.jspecify.annotations.Nullable;

/**
 * What generated code calls for from_json and to_json. The second argument is the constant map of
 * options.
 */
public final class JsonCalls {
  private JsonCalls() {}

  /** Scratch that reads the type of its call, which {@link JsonPruning} may have narrowed. */
  public static final class Parser {
    private final JsonRowReader reader;
    private final FunctionContext context;

    public Parser(CallSite site) {
      JsonOptions options = options(site);
      if (options.mode() == ParseMode.DROPMALFORMED) {
        throw new AnalysisException(
            "PARSE_MODE_UNSUPPORTED",
            "`from_json` cannot drop rows. Use the mode PERMISSIVE and filter on `_corrupt_record`, or use FAILFAST.");
      }
      reader = new JsonRowReader(site.type(), options);
      context = site.context();
    }
  }

  /** Scratch that writes the type of its call's first argument. */
  public static final class Printer {
    private final JsonRowWriter writer;

    public Printer(CallSite site) {
      writer = new JsonRowWriter(site.argumentType(0), options(site));
    }
  }

  public static @Nullable Row parse(Bytes json, Row options, @Scratch Parser parser) {
    try {
      return parser.reader.read(json);
    } finally {
      if (parser.reader.malformed()) {
        parser.context.countMalformed();
      }
    }
  }

  public static Bytes print(
      Row value, Row options, @Scratch Printer printer, @Scratch BytesBuilder out) {
    printer.writer.write(value, out);
    return out.view();
  }

  static boolean isParse(Call call) {
    return call.kernel().method().getDeclaringClass() == JsonCalls.class
        && call.type().carrier() == Carrier.ROW;
  }

  static JsonOptions options(CallSite site) {
    Options options = ConstantOptions.of(site, 1);
    JsonOptions json = JsonOptions.forFunction(options, site.zone());
    options.rejectUnknown();
    return json;
  }
}
