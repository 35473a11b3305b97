package dev.millrace.internal.formats.avro;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.formats.registry.RegisteredSchema;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.avro.Schema;

/** Parses schemas, and answers what both reading and writing ask of them. */
final class AvroSchemas {
  /** Where Spark notes a type that Avro has no name for. */
  static final String SPARK_TYPE = "spark.sql.catalyst.type";

  private AvroSchemas() {}

  static Schema parse(String owner, String text) {
    try {
      return parse(List.of(), text);
    } catch (BadAvro invalid) {
      throw new AnalysisException(
          "INVALID_AVRO_SCHEMA",
          "Correct the schema of %s: %s.".formatted(owner, invalid.getMessage()));
    }
  }

  static Schema parse(RegisteredSchema registered) throws BadAvro {
    if (!registered.type().equals("AVRO")) {
      throw new BadAvro(
          "the schema with the id %d is %s, not Avro"
              .formatted(registered.id(), registered.type()));
    }
    return parse(registered.references().values(), registered.text());
  }

  /** Like Spark, it lets a default pass that does not fit its field. */
  static Schema parse(Collection<String> imports, String text) throws BadAvro {
    try {
      Schema.Parser parser = new Schema.Parser().setValidateDefaults(false);
      imports.forEach(parser::parse);
      return parser.parse(text.replaceFirst("^\uFEFF", ""));
    } catch (RuntimeException invalid) {
      throw new BadAvro(
          "the schema is not Avro's JSON (%s)"
              .formatted(BadAvro.problem(invalid).lines().findFirst().orElse("")));
    }
  }

  /** The branches of a union other than null; any other schema is its own only branch. */
  static List<Schema> branches(Schema schema) {
    return (schema.isUnion() ? schema.getTypes() : List.of(schema))
        .stream().filter(branch -> branch.getType() != Schema.Type.NULL).toList();
  }

  /** The one branch that holds every value of a union; empty if the union is read as a struct. */
  static Optional<Schema> soleBranch(Schema union) {
    List<Schema> branches = branches(union);
    if (branches.size() < 2) {
      return Optional.of(branches.isEmpty() ? Schema.create(Schema.Type.NULL) : branches.get(0));
    }
    Set<Schema.Type> types = branches.stream().map(Schema::getType).collect(Collectors.toSet());
    if (types.equals(Set.of(Schema.Type.INT, Schema.Type.LONG))) {
      return Optional.of(Schema.create(Schema.Type.LONG));
    }
    return types.equals(Set.of(Schema.Type.FLOAT, Schema.Type.DOUBLE))
        ? Optional.of(Schema.create(Schema.Type.DOUBLE))
        : Optional.empty();
  }

  static String logicalName(Schema schema) {
    return schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
  }

  /** Microseconds in one unit of a long that holds a time; zero if it holds something else. */
  static long microsPerUnit(Schema schema) {
    return switch (logicalName(schema)) {
      case "", "timestamp-millis", "local-timestamp-millis" -> 1_000;
      case "timestamp-micros", "local-timestamp-micros" -> 1;
      default -> 0;
    };
  }

  /** The field of this name, or else of this name in other letter case; or -1. */
  static int position(StructType struct, String name) {
    int exact = struct.names().indexOf(name);
    return exact >= 0 ? exact : struct.indexOf(name);
  }

  static AnalysisException mismatch(String path, Schema schema, DataType type) {
    return new AnalysisException(
        "AVRO_INCOMPATIBLE_TYPE",
        "`%s` is %s in SQL, which does not match %s in Avro. Make the two agree."
            .formatted(
                path,
                type.sql(),
                schema.getType() == Schema.Type.RECORD
                    ? "the record " + schema.getName()
                    : schema));
  }
}
