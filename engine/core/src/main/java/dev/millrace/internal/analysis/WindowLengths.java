package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.options.Durations;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.concurrent.TimeUnit;

/** Reads the constant lengths that window functions take. */
final class WindowLengths {

  private WindowLengths() {}

  /**
   * Text such as {@code 10 minutes}, an INTERVAL, or a number of microseconds; it may be negative.
   */
  static long micros(Expressions sql, String subject, Expr length) {
    Literal constant =
        sql.fold(length)
            .filter(literal -> !literal.isNull())
            .orElseThrow(() -> notALength(subject));
    if (constant.value() instanceof String text) {
      return TimeUnit.MICROSECONDS.convert(
          Durations.parse(text).orElseThrow(() -> unreadable(subject, text)));
    }
    if (TypeCoercion.isIntegral(constant.type()) || isDayTime(constant)) {
      return constant.row().getLong(0);
    }
    throw notALength(subject);
  }

  private static AnalysisException unreadable(String subject, String text) {
    return new AnalysisException(
        "CANNOT_PARSE_INTERVAL",
        "The %s `%s` is no fixed length of time. Write it like `10 seconds` or `1 hour 30 minutes`; months and years vary in length, so group by date_trunc for those."
            .formatted(subject, text));
  }

  private static boolean isDayTime(Literal literal) {
    return literal.type() instanceof IntervalType interval && !interval.isYearMonth();
  }

  private static AnalysisException notALength(String subject) {
    return new AnalysisException(
        "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
        "The %s must be a constant length of time, such as '10 minutes'.".formatted(subject));
  }
}
