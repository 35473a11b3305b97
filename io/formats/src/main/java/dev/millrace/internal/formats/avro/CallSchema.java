package dev.millrace.internal.formats.avro;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.formats.registry.RegistryOptions;
import dev.millrace.internal.formats.registry.SchemaRegistry;
import dev.millrace.internal.function.ConstantOptions;
import dev.millrace.internal.options.Options;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The schema of a resolved call, whose arguments are the data, the options, and then either a
 * schema's text or a registry's address and an id.
 */
record CallSchema(Schema schema, Options options, @Nullable SchemaRegistry registry, int id) {
  static CallSchema of(CallSite site) {
    return of(site.name(), site.arguments());
  }

  static CallSchema of(String function, List<Expr> arguments) {
    Options options = ConstantOptions.of(function, (Literal) arguments.get(1));
    String text = String.valueOf(((Literal) arguments.get(2)).value());
    if (!(((Literal) arguments.get(3)).value() instanceof Integer id)) {
      return new CallSchema(AvroSchemas.parse(options.owner(), text), options, null, 0);
    }
    SchemaRegistry registry = RegistryOptions.client(text, options);
    options.choice("avroSchemaEvolutionMode", "none", "none");
    try {
      return new CallSchema(AvroSchemas.parse(registry.byId(id)), options, registry, id);
    } catch (BadAvro invalid) {
      throw new AnalysisException(
          "INVALID_AVRO_SCHEMA",
          "The subject of %s cannot be used: %s.".formatted(options.owner(), invalid.getMessage()));
    }
  }

  /** The schema that the result has. */
  Schema reader() {
    return options
        .string("avroSchema")
        .map(text -> AvroSchemas.parse(options.owner(), text))
        .orElse(schema);
  }
}
