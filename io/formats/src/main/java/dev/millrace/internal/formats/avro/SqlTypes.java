package dev.millrace.internal.formats.avro;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BINARY;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.FLOAT;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP_NTZ;
import static dev.millrace.internal.types.AtomicType.VOID;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The SQL type that Spark gives an Avro schema. */
final class SqlTypes {
  private static final int MAX_RECURSION = 10;
  private static final int MAX_TYPES = 100_000;

  private final boolean stableNames;
  private final String prefix;
  private final int maxRecursion;
  private final List<String> enclosing = new ArrayList<>();
  private int types;

  SqlTypes(Options options) {
    stableNames = options.bool("enableStableIdentifiersForUnionType", false);
    prefix = options.string("stableIdentifierPrefixForUnionType").orElse("member_");
    maxRecursion = options.integer("recursiveFieldMaxDepth", -1, MAX_RECURSION).orElse(-1);
    options.choice("datetimeRebaseMode", "CORRECTED", "CORRECTED");
  }

  DataType of(Schema schema) {
    types = 0;
    return requireNonNull(convert(schema));
  }

  /** Null for what is cut off at the depth of recursion. */
  private @Nullable DataType convert(Schema schema) {
    if (++types > MAX_TYPES || enclosing.size() > AvroInput.MAX_DEPTH) {
      throw new AnalysisException(
          "INVALID_AVRO_SCHEMA",
          "The Avro schema unfolds to more than %d types or %d levels. Read it with a smaller schema."
              .formatted(MAX_TYPES, AvroInput.MAX_DEPTH));
    }
    return switch (schema.getType()) {
      case NULL -> VOID;
      case BOOLEAN -> BOOLEAN;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case STRING, ENUM -> STRING;
      case INT -> AvroSchemas.logicalName(schema).equals("date") ? DATE : noted(schema, INT);
      case LONG ->
          switch (AvroSchemas.logicalName(schema)) {
            case "timestamp-millis", "timestamp-micros" -> TIMESTAMP;
            case "local-timestamp-millis", "local-timestamp-micros" -> TIMESTAMP_NTZ;
            default -> noted(schema, BIGINT);
          };
      case BYTES, FIXED ->
          schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
              ? decimal(decimal)
              : BINARY;
      case ARRAY ->
          Optional.ofNullable(convert(schema.getElementType())).map(ArrayType::new).orElse(null);
      case MAP ->
          Optional.ofNullable(convert(schema.getValueType()))
              .map(value -> new MapType(STRING, value))
              .orElse(null);
      case RECORD -> record(schema);
      case UNION -> union(schema);
    };
  }

  private static DataType noted(Schema schema, AtomicType plain) {
    for (IntervalType.Unit start : IntervalType.Unit.values()) {
      for (IntervalType.Unit end : IntervalType.Unit.values()) {
        boolean months = end.compareTo(IntervalType.Unit.MONTH) <= 0;
        String name = start == end ? "interval " + start : "interval " + start + " to " + end;
        if (months == (plain == INT)
            && name.equalsIgnoreCase(schema.getProp(AvroSchemas.SPARK_TYPE))) {
          return new IntervalType(start, end);
        }
      }
    }
    return plain;
  }

  private static DataType decimal(LogicalTypes.Decimal decimal) {
    if (decimal.getPrecision() > DecimalType.MAX_PRECISION) {
      throw new AnalysisException(
          "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
          "An Avro decimal has %d digits, but SQL holds 38. Read it with a schema that gives it fewer."
              .formatted(decimal.getPrecision()));
    }
    return new DecimalType(decimal.getPrecision(), decimal.getScale());
  }

  private @Nullable DataType record(Schema schema) {
    int depth = Collections.frequency(enclosing, schema.getFullName());
    if (depth > 0 && maxRecursion <= 0) {
      throw new AnalysisException(
          "INVALID_AVRO_SCHEMA",
          "The Avro record `%s` holds itself. Set the option `recursiveFieldMaxDepth` to the levels to keep, from 1 to %d."
              .formatted(schema.getFullName(), MAX_RECURSION));
    }
    if (depth > 0 && depth >= maxRecursion) {
      return null;
    }
    enclosing.add(schema.getFullName());
    List<StructType.Field> fields = new ArrayList<>();
    for (Schema.Field field : schema.getFields()) {
      DataType type = convert(field.schema());
      if (type != null) {
        fields.add(new StructType.Field(field.name(), type));
      }
    }
    enclosing.remove(enclosing.size() - 1);
    return new StructType(fields);
  }

  private @Nullable DataType union(Schema schema) {
    Optional<Schema> sole = AvroSchemas.soleBranch(schema);
    if (sole.isPresent()) {
      return convert(sole.get());
    }
    StructType members = StructType.EMPTY;
    for (Schema branch : AvroSchemas.branches(schema)) {
      String name = stableNames ? prefix + branch.getName() : "member" + members.size();
      if (members.indexOf(name) >= 0) {
        throw new AnalysisException(
            "INVALID_AVRO_SCHEMA",
            "Two branches of a union would be named `%s`. Turn `enableStableIdentifiersForUnionType` off."
                .formatted(name));
      }
      members = members.add(name, requireNonNullElse(convert(branch), VOID));
    }
    return members;
  }
}
