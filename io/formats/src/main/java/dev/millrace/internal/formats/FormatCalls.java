package dev.millrace.internal.formats;

import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.AtomicType;

/** Checks of arguments, and the handling of malformed records, for functions that parse. */
public final class FormatCalls {
  private FormatCalls() {}

  /** The data argument, which must already be of this type. */
  public static Expr input(Expressions sql, String function, Expr data, AtomicType type) {
    if (data.type() != type && data.type() != VOID) {
      throw TypeErrors.unexpectedInput(function, 0, type.sql(), data);
    }
    return sql.cast(data, type);
  }

  /** The value of an argument that must be a constant string. */
  public static String text(Expressions sql, String function, int position, Expr argument) {
    if (sql.fold(argument).orElseThrow(() -> TypeErrors.notConstant(function, position)).value()
        instanceof String text) {
      return text;
    }
    throw new AnalysisException(
        "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
        "Argument %d of `%s` must be a constant string.".formatted(position + 1, function));
  }

  /** Whether a function's option {@code mode} asks for FAILFAST; it cannot drop rows. */
  public static boolean failsFast(Options options, ParseMode fallback) {
    ParseMode mode = mode(options, fallback);
    if (mode == ParseMode.DROPMALFORMED) {
      throw options.error(
          "PARSE_MODE_UNSUPPORTED",
          "mode",
          "%s cannot drop rows. Use the mode PERMISSIVE and a filter, or use FAILFAST."
              .formatted(options.owner()));
    }
    return mode == ParseMode.FAILFAST;
  }

  public static ParseMode mode(Options options, ParseMode fallback) {
    return ParseMode.valueOf(
        options.choice("mode", fallback.name(), "PERMISSIVE", "DROPMALFORMED", "FAILFAST"));
  }
}
