package dev.millrace.internal.analysis;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.aggregate.Aggregates;
import dev.millrace.internal.ast.Expression.Name;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.generator.Generators;
import dev.millrace.internal.options.Spelling;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The errors for names that mean nothing, or more than one thing. */
final class NameErrors {
  private NameErrors() {}

  static String quote(Name name) {
    return "`" + String.join(".", name.parts()) + "`";
  }

  static AnalysisException ambiguous(Name name, Label first, Label second) {
    return new AnalysisException(
            "AMBIGUOUS_REFERENCE",
            "%s could be either of two columns, `%s` and `%s`. Give them different aliases."
                .formatted(quote(name), first.qualifiedName(), second.qualifiedName()))
        .at(name.place());
  }

  static AnalysisException unknownColumn(Name name, Relation input, List<String> aliases) {
    List<String> known = candidates(name, input);
    known.addAll(aliases);
    String typed = String.join(".", name.parts());
    // A field that is written without its struct is nearer than any misspelling.
    String suggestion =
        known.stream()
            .filter(
                candidate ->
                    candidate
                        .toLowerCase(Locale.ROOT)
                        .endsWith("." + typed.toLowerCase(Locale.ROOT)))
            .findFirst()
            .map(" The nearest name is `%s`."::formatted)
            .orElseGet(() -> Spelling.suggestion(typed, known));
    if (name.parts().size() > 1
        && input.labels().stream().anyMatch(label -> label.name().equalsIgnoreCase(typed))) {
      suggestion = " A name with a dot in it needs backquotes around it.";
    }
    return new AnalysisException(
            known.isEmpty()
                ? "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION"
                : "UNRESOLVED_COLUMN.WITH_SUGGESTION",
            "There is no column %s.%s".formatted(quote(name), suggestion))
        .at(name.place());
  }

  private static List<String> candidates(Name name, Relation input) {
    List<String> known = new ArrayList<>(input.plan().schema().names());
    for (Item column : input.items()) {
      if (name.parts().size() > 1) {
        known.add(column.label().qualifiedName());
      }
      if (column.value().type() instanceof StructType struct) {
        struct.names().forEach(field -> known.add(column.name() + "." + field));
      }
    }
    return known;
  }

  static AnalysisException unknownFunction(String name, Expressions sql) {
    Set<String> known = new TreeSet<>(sql.functionNames());
    known.addAll(Aggregates.names());
    known.addAll(Generators.names());
    known.add(TimeWindows.NAME);
    known.removeIf(function -> !Character.isLetter(function.charAt(0)));
    return new AnalysisException(
        "UNRESOLVED_ROUTINE",
        "There is no function `%s`.%s".formatted(name, Spelling.suggestion(name, known)));
  }
}
