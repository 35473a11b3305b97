package dev.millrace.internal.generator;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.StructType;
import java.util.List;

/**
 * A resolved call of a generator: one row for each member of an array or a map.
 *
 * @param numbered whether the first column is the member's position
 * @param inline whether the members are structs whose fields become the columns
 * @param outer whether an empty or NULL collection gives one row of NULLs
 */
public record Generator(
    String name,
    Expr collection,
    boolean numbered,
    boolean inline,
    boolean outer,
    StructType columns) {
  /** One row for each struct of the array, with its fields as the columns. */
  public static Generator ofStructs(String name, Expr array, boolean outer) {
    return new Generator(
        name, array, false, true, outer, (StructType) ((ArrayType) array.type()).element());
  }

  public Generator over(Expr other) {
    return new Generator(name, other, numbered, inline, outer, columns);
  }

  public Generator asOuter() {
    return new Generator(name, collection, numbered, inline, true, columns);
  }

  public Generator named(List<String> names) {
    if (names.size() != columns.size()) {
      throw new AnalysisException(
          "UDTF_ALIAS_NUMBER_MISMATCH",
          "`%s` gives the columns (%s), but the aliases are (%s). Give one alias for each column."
              .formatted(name, String.join(", ", columns.names()), String.join(", ", names)));
    }
    return new Generator(
        name, collection, numbered, inline, outer, StructType.of(names, columns.types()));
  }
}
