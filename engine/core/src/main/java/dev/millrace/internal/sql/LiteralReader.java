package dev.millrace.internal.sql;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.sql.grammar.SparkSqlBaseVisitor;
import dev.millrace.internal.sql.grammar.SparkSqlParser.BooleanLiteralContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.IntervalLiteralContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.NullLiteralContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.NumberLiteralContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.StringLiteralContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.TypedLiteralContext;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Reads literals, giving each the type that Spark gives it. */
final class LiteralReader extends SparkSqlBaseVisitor<Expression> {
  private static final Pattern NUMBER = Pattern.compile("(.*?)(BD|[LSYDF]|)");
  private static final int MAX_NUMBER_CHARS = 1_000;

  private final SqlText text;

  LiteralReader(SqlText text) {
    this.text = text;
  }

  @Override
  public Expression visitNullLiteral(NullLiteralContext node) {
    return constant(node, null, AtomicType.VOID);
  }

  @Override
  public Expression visitBooleanLiteral(BooleanLiteralContext node) {
    return constant(node, node.TRUE() != null, AtomicType.BOOLEAN);
  }

  @Override
  public Expression visitNumberLiteral(NumberLiteralContext node) {
    return number(node, node.getText());
  }

  @Override
  public Expression visitStringLiteral(StringLiteralContext node) {
    return constant(
        node,
        node.STRING().stream()
            .map(part -> StringLiterals.unquote(part.getText()))
            .collect(Collectors.joining()),
        AtomicType.STRING);
  }

  @Override
  public Expression visitIntervalLiteral(IntervalLiteralContext node) {
    return new Expression.Constant(
        new IntervalReader(text, node.interval()).read(), text.place(node));
  }

  @Override
  public Expression visitTypedLiteral(TypedLiteralContext node) {
    String value = StringLiterals.unquote(node.STRING().getText());
    String type = node.IDENTIFIER().getText().toUpperCase(Locale.ROOT);
    return switch (type) {
      case "DATE", "TIMESTAMP", "TIMESTAMP_NTZ" ->
          new Expression.TypedText(AtomicType.valueOf(type), value, text.place(node));
      case "TIMESTAMP_LTZ" ->
          new Expression.TypedText(AtomicType.TIMESTAMP, value, text.place(node));
      case "X" -> binary(node, value);
      default ->
          throw text.error(
              node,
              "UNSUPPORTED_TYPED_LITERAL",
              "`%s` is no type of literal; those are DATE, TIMESTAMP, TIMESTAMP_NTZ, TIMESTAMP_LTZ, INTERVAL and X. Is an operator or a comma missing?"
                  .formatted(node.IDENTIFIER().getText()));
    };
  }

  private Expression binary(ParserRuleContext node, String digits) {
    if (!digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw text.error(
          node, "INVALID_TYPED_LITERAL", "A binary literal holds only hexadecimal digits.");
    }
    return constant(
        node,
        HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits),
        AtomicType.BINARY);
  }

  /** A number with its sign and suffix. */
  Expression number(ParserRuleContext node, String written) {
    Matcher parts = NUMBER.matcher(written.toUpperCase(Locale.ROOT));
    if (written.length() > MAX_NUMBER_CHARS || !parts.matches()) {
      throw text.error(
          node,
          "INVALID_NUMERIC_LITERAL_RANGE",
          "A number may have %d characters at most.".formatted(MAX_NUMBER_CHARS));
    }
    String digits = parts.group(1);
    try {
      return switch (parts.group(2)) {
        case "Y" -> constant(node, Byte.valueOf(digits), AtomicType.TINYINT);
        case "S" -> constant(node, Short.valueOf(digits), AtomicType.SMALLINT);
        case "L" -> constant(node, Long.valueOf(digits), AtomicType.BIGINT);
        case "F" -> finite(node, Float.valueOf(digits), AtomicType.FLOAT);
        case "D" -> finite(node, Double.valueOf(digits), AtomicType.DOUBLE);
        case "BD" -> decimal(node, new BigDecimal(digits));
        default -> unsuffixed(node, digits);
      };
    } catch (NumberFormatException e) {
      throw outOfRange(node);
    }
  }

  private Expression unsuffixed(ParserRuleContext node, String digits) {
    if (digits.contains("E")) {
      return finite(node, Double.valueOf(digits), AtomicType.DOUBLE);
    }
    BigDecimal value = new BigDecimal(digits);
    int bits = value.unscaledValue().bitLength();
    if (digits.contains(".") || bits >= Long.SIZE) {
      return decimal(node, value);
    }
    return bits < Integer.SIZE
        ? constant(node, value.intValue(), AtomicType.INT)
        : constant(node, value.longValue(), AtomicType.BIGINT);
  }

  private Expression finite(ParserRuleContext node, Number value, DataType type) {
    if (Double.isInfinite(value.doubleValue())) {
      throw outOfRange(node);
    }
    return constant(node, value, type);
  }

  private Expression decimal(ParserRuleContext node, BigDecimal value) {
    int scale = Math.max(value.scale(), 0);
    long precision = Math.max((long) value.precision() - value.scale(), 0) + scale;
    if (precision > DecimalType.MAX_PRECISION) {
      throw text.error(
          node,
          "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
          "This number has %d digits; a decimal holds %d. End it with D to make it a DOUBLE."
              .formatted(precision, DecimalType.MAX_PRECISION));
    }
    return constant(node, value.setScale(scale), new DecimalType((int) precision, scale));
  }

  private AnalysisException outOfRange(ParserRuleContext node) {
    return text.error(
        node,
        "INVALID_NUMERIC_LITERAL_RANGE",
        "The number %s does not fit its type. Use a wider type.".formatted(node.getText()));
  }

  private Expression constant(ParserRuleContext node, @Nullable Object value, DataType type) {
    return new Expression.Constant(Literal.of(value, type), text.place(node));
  }
}
