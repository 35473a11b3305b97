package dev.millrace.internal.sql;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.options.Spelling;
import dev.millrace.internal.sql.grammar.SparkSqlBaseVisitor;
import dev.millrace.internal.sql.grammar.SparkSqlParser.ArrayTypeContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.FieldTypeContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.FieldsContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.IntervalTypeContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.MapTypeContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.NamedTypeContext;
import dev.millrace.internal.sql.grammar.SparkSqlParser.StructTypeContext;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.IntervalType.Unit;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads types and lists of columns. */
final class TypeReader extends SparkSqlBaseVisitor<DataType> {
  static final String INTERVAL_RANGES =
      "An interval runs from YEAR to MONTH, or from a larger to a smaller of DAY, HOUR, MINUTE and SECOND.";

  private static final Map<String, DataType> NAMED = named();
  private static final int DEFAULT_PRECISION = 10;

  private final SqlText text;

  TypeReader(SqlText text) {
    this.text = text;
  }

  private static Map<String, DataType> named() {
    Map<String, DataType> types =
        new TreeMap<>(
            Map.of(
                "BYTE",
                AtomicType.TINYINT,
                "SHORT",
                AtomicType.SMALLINT,
                "INTEGER",
                AtomicType.INT,
                "LONG",
                AtomicType.BIGINT,
                "REAL",
                AtomicType.FLOAT,
                "TIMESTAMP_LTZ",
                AtomicType.TIMESTAMP,
                "DECIMAL",
                new DecimalType(DEFAULT_PRECISION, 0)));
    for (AtomicType type : AtomicType.values()) {
      types.put(type.name(), type);
    }
    return types;
  }

  /** The type {@code INTERVAL from TO to}, if there is one. */
  static Optional<IntervalType> interval(String from, String to) {
    return unit(from)
        .flatMap(start -> unit(to).map(end -> new IntervalType(start, end)))
        .filter(
            type ->
                type.start().compareTo(type.end()) < 0
                    && (!type.isYearMonth() || type.end() == Unit.MONTH));
  }

  private static Optional<Unit> unit(String word) {
    return Stream.of(Unit.values()).filter(unit -> unit.name().equalsIgnoreCase(word)).findFirst();
  }

  @Override
  public DataType visitArrayType(ArrayTypeContext node) {
    return new ArrayType(visit(node.dataType()));
  }

  @Override
  public DataType visitMapType(MapTypeContext node) {
    return new MapType(visit(node.dataType(0)), visit(node.dataType(1)));
  }

  @Override
  public DataType visitStructType(StructTypeContext node) {
    return node.fields() == null ? StructType.EMPTY : visit(node.fields());
  }

  @Override
  public DataType visitFields(FieldsContext node) {
    List<StructType.Field> fields = new ArrayList<>();
    for (FieldTypeContext field : node.fieldType()) {
      fields.add(new StructType.Field(SqlText.name(field.name()), visit(field.dataType())));
    }
    return new StructType(fields);
  }

  @Override
  public DataType visitIntervalType(IntervalTypeContext node) {
    Optional<IntervalType> type =
        node.to == null
            ? unit(node.from.getText()).map(unit -> new IntervalType(unit, unit))
            : interval(node.from.getText(), node.to.getText());
    return type.orElseThrow(() -> text.error(node, "UNSUPPORTED_DATATYPE", INTERVAL_RANGES));
  }

  @Override
  public DataType visitNamedType(NamedTypeContext node) {
    String name = node.typeName.getText().toUpperCase(Locale.ROOT);
    if (node.ZONE() != null) {
      if (!name.equals("TIMESTAMP") || !node.NUMBER().isEmpty()) {
        throw text.error(
            node,
            "UNSUPPORTED_DATATYPE",
            "Only a plain TIMESTAMP can be with or without a time zone.");
      }
      return node.WITHOUT() != null ? AtomicType.TIMESTAMP_NTZ : AtomicType.TIMESTAMP;
    }
    return switch (name) {
      case "DECIMAL", "DEC", "NUMERIC" -> decimal(node);
      case "CHAR", "CHARACTER", "VARCHAR" -> {
        if (node.NUMBER().size() != 1) {
          throw text.error(
              node,
              "DATATYPE_MISSING_SIZE",
              "%s needs a length, as in %1$s(10). STRING needs none.".formatted(name));
        }
        yield AtomicType.STRING;
      }
      case "INTERVAL" -> throw incomplete(name).at(text.place(node));
      default -> plain(node, name);
    };
  }

  private DataType plain(NamedTypeContext node, String name) {
    DataType type = NAMED.get(name);
    if (type == null) {
      throw text.error(
          node,
          "UNSUPPORTED_DATATYPE",
          "There is no type `%s`.".formatted(node.typeName.getText())
              + Spelling.suggestion(name, NAMED.keySet()));
    }
    if (!node.NUMBER().isEmpty()) {
      throw text.error(node, "UNSUPPORTED_DATATYPE", "%s takes no size.".formatted(name));
    }
    return type;
  }

  private DataType decimal(NamedTypeContext node) {
    int precision = size(node, 0, DEFAULT_PRECISION);
    int scale = size(node, 1, 0);
    if (precision > DecimalType.MAX_PRECISION) {
      throw text.error(
          node,
          "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
          "A decimal has %d digits at most.".formatted(DecimalType.MAX_PRECISION));
    }
    if (scale > precision) {
      throw text.error(
          node,
          "DECIMAL_SCALE_EXCEEDS_PRECISION",
          "The scale counts some of the digits, so it cannot exceed the precision.");
    }
    return new DecimalType(precision, scale);
  }

  private int size(NamedTypeContext node, int index, int fallback) {
    if (node.NUMBER(index) == null) {
      return fallback;
    }
    String digits = node.NUMBER(index).getText();
    if (!digits.matches("\\d{1,9}")) {
      throw text.error(node, "PARSE_SYNTAX_ERROR", "The size of a type is a small whole number.");
    }
    return Integer.parseInt(digits);
  }

  /** For ARRAY, MAP, STRUCT or INTERVAL with nothing after it. */
  static AnalysisException incomplete(String name) {
    String example =
        switch (name) {
          case "ARRAY" -> "ARRAY<INT>";
          case "MAP" -> "MAP<STRING, INT>";
          case "STRUCT" -> "STRUCT<id: INT>";
          default -> "INTERVAL DAY TO SECOND";
        };
    return new AnalysisException(
        "INCOMPLETE_TYPE_DEFINITION." + name,
        "This type is incomplete. Write it like %s.".formatted(example));
  }
}
