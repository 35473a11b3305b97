package dev.millrace.internal.sql;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.sql.grammar.SparkSqlParser.IntervalContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.IntervalPartContext;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.IntervalType.Unit;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one interval literal. Its type spans the units that it names. */
final class IntervalReader {
  private static final Pattern PART =
      Pattern.compile("\\G\\s*([+-]?)\\s*([\\d.]+)\\s+([a-zA-Z]+)\\s*");
  private static final Pattern AMOUNT =
      Pattern.compile("[+-]?(\\d{1,19}(\\.\\d{0,9})?|\\.\\d{1,9})");
  private static final long SECOND = 1_000_000;

  private final SqlText text;
  private final IntervalContext node;
  private final NavigableSet<Unit> units = new TreeSet<>();

  /** Months or microseconds. */
  private BigDecimal total = BigDecimal.ZERO;

  IntervalReader(SqlText text, IntervalContext node) {
    this.text = text;
    this.node = node;
  }

  Literal read() {
    if (node.to != null) {
      addRange(node.intervalPart(0));
    } else if (node.STRING() != null) {
      addSpelledOut(StringLiterals.unquote(node.STRING().getText()));
    } else {
      for (IntervalPartContext part : node.intervalPart()) {
        add(isNegated(part), amount(part), part.TIME_UNIT().getText());
      }
    }
    IntervalType type = new IntervalType(units.first(), units.last());
    if (type.isYearMonth() && units.last().compareTo(Unit.MONTH) > 0) {
      throw invalid(
          "MIXED_UNITS",
          "An interval cannot mix years or months with days or less. Add two intervals in turn.");
    }
    try {
      return Literal.of(
          type.isYearMonth()
              ? Period.ofMonths(total.intValueExact())
              : Duration.of(total.longValueExact(), ChronoUnit.MICROS),
          type);
    } catch (ArithmeticException e) {
      throw invalid("ARITHMETIC_EXCEPTION", "This interval is too long.");
    }
  }

  /** {@code INTERVAL '1 day 2 hours'}. */
  private void addSpelledOut(String words) {
    String parts = words.strip().replaceFirst("(?i)^interval\\s", "");
    Matcher part = PART.matcher(parts);
    int end = 0;
    while (part.find() && size(singular(part.group(3))) > 0) {
      add(part.group(1).equals("-"), part.group(2), part.group(3));
      end = part.end();
    }
    if (end == 0 || end < parts.length()) {
      throw text.error(
          node,
          "INVALID_TYPED_LITERAL",
          "This is no interval. Write amounts and units, such as INTERVAL '1 hour 30 minutes'.");
    }
  }

  /** {@code INTERVAL '1 02:03' DAY TO MINUTE}. */
  private void addRange(IntervalPartContext part) {
    IntervalType type =
        TypeReader.interval(part.TIME_UNIT().getText(), node.to.getText())
            .orElseThrow(
                () -> invalid("UNSUPPORTED_FROM_TO_EXPRESSION", TypeReader.INTERVAL_RANGES));
    List<Unit> fields = List.copyOf(EnumSet.range(type.start(), type.end()));
    StringBuilder shape = new StringBuilder("([+-]?)(\\d+)");
    StringBuilder example = new StringBuilder("1");
    for (Unit field : fields.subList(1, fields.size())) {
      String separator = field == Unit.MONTH ? "-" : field == Unit.HOUR ? " " : ":";
      shape
          .append(separator)
          .append(field == Unit.SECOND ? "(\\d{1,2}(?:\\.\\d{1,9})?)" : "(\\d{1,2})");
      example.append(separator).append("02");
    }
    Matcher value = Pattern.compile(shape.toString()).matcher(amount(part));
    if (!value.matches()) {
      throw invalid(
          "UNMATCHED_FORMAT_STRING", "An %s is written like '%s'.".formatted(type.sql(), example));
    }
    for (int i = 0; i < fields.size(); i++) {
      String unit = fields.get(i).name();
      long limit = i == 0 ? 0 : size(fields.get(i - 1).name()) / size(unit);
      if (i > 0 && Double.parseDouble(value.group(i + 2)) >= limit) {
        throw invalid(
            "INTERVAL_PARSING", "The %s of this interval must be below %d.".formatted(unit, limit));
      }
      add(isNegated(part) != value.group(1).equals("-"), value.group(i + 2), unit);
    }
  }

  private void add(boolean negated, String amount, String writtenUnit) {
    String unit = singular(writtenUnit);
    if (!AMOUNT.matcher(amount).matches()) {
      throw invalid(
          "INVALID_VALUE", "The amount before %s must be a plain number.".formatted(writtenUnit));
    }
    if (amount.contains(".") && !unit.equals("SECOND")) {
      throw invalid("INVALID_FRACTION", "Only seconds may have a fraction. Use a smaller unit.");
    }
    BigDecimal value =
        new BigDecimal(amount)
            .multiply(BigDecimal.valueOf(size(unit)))
            .setScale(0, RoundingMode.DOWN);
    total = negated ? total.subtract(value) : total.add(value);
    units.add(
        unit.equals("WEEK")
            ? Unit.DAY
            : unit.endsWith("SECOND") ? Unit.SECOND : Unit.valueOf(unit));
  }

  /** In months or microseconds; 0 for a word that is no unit. */
  private static long size(String unit) {
    return switch (unit) {
      case "YEAR" -> 12;
      case "MONTH", "MICROSECOND" -> 1;
      case "WEEK" -> 7 * 86_400 * SECOND;
      case "DAY" -> 86_400 * SECOND;
      case "HOUR" -> 3_600 * SECOND;
      case "MINUTE" -> 60 * SECOND;
      case "SECOND" -> SECOND;
      case "MILLISECOND" -> 1_000;
      default -> 0;
    };
  }

  private static String singular(String unit) {
    return unit.toUpperCase(Locale.ROOT).replaceFirst("S$", "");
  }

  private static boolean isNegated(IntervalPartContext part) {
    return part.sign != null && part.sign.getText().equals("-");
  }

  private static String amount(IntervalPartContext part) {
    return part.STRING() == null
        ? part.amount.getText()
        : StringLiterals.unquote(part.amount.getText()).strip();
  }

  private AnalysisException invalid(String subclass, String detail) {
    return text.error(node, "INVALID_INTERVAL_FORMAT." + subclass, detail);
  }
}
