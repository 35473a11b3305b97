package dev.millrace.internal.cast;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.TypeCoercion;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;

/**
 * The words, such as {@code epoch} and {@code today}, that a constant may have in place of a date.
 */
final class SpecialDatetimes {
  private SpecialDatetimes() {}

  /** The moment that the value names when the query is analysed, if it is such a word. */
  static Optional<Expr> of(Expr value, DataType target, ZoneId zone) {
    if (!TypeCoercion.isDatetime(target)
        || !(value instanceof Literal literal)
        || !(literal.value() instanceof String text)) {
      return Optional.empty();
    }
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "epoch" ->
          Optional.of(
              target == AtomicType.TIMESTAMP
                  ? Literal.of(Instant.EPOCH, target)
                  : date(LocalDate.EPOCH));
      case "now" -> Optional.of(Literal.of(Instant.now(), AtomicType.TIMESTAMP));
      case "today" -> Optional.of(date(LocalDate.now(zone)));
      case "yesterday" -> Optional.of(date(LocalDate.now(zone).minusDays(1)));
      case "tomorrow" -> Optional.of(date(LocalDate.now(zone).plusDays(1)));
      default -> Optional.empty();
    };
  }

  private static Expr date(LocalDate date) {
    return Literal.of(date, AtomicType.DATE);
  }
}
