package dev.millrace.internal.function;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.analysis.Analyzer;
import dev.millrace.internal.analysis.Catalog;
import dev.millrace.internal.expr.Kernel;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.sql.SqlParser;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs the example of every function, and keeps docs/functions.md equal to the annotations. It
 * lives in the launcher, whose class path has the functions of all modules.
 */
class FunctionReferenceTest {
  private static final Path PAGE =
      Path.of(System.getProperty("millrace.root"), "docs", "functions.md");
  private static final String HEAD =
      """
      # Functions

      Generated from the functions' annotations; see [adding a function](adding-a-function.md).
      Results are shown cast to STRING, in UTC. Unless a function says otherwise, a NULL argument
      gives NULL. See also [aggregates](aggregates.md) and [generators](sql.md).

      | Function | What it gives | Example | Result |
      |---|---|---|---|
      """;

  private static List<Method> methods() {
    return FunctionRegistry.LIBRARY
        .methods()
        .sorted(
            Comparator.comparing((Method method) -> declared(method).name())
                .thenComparing(Method::toString))
        .toList();
  }

  private static SqlFunction declared(Method method) {
    return method.getAnnotation(SqlFunction.class);
  }

  @Test
  void everyFunctionIsDescribed() {
    Set<String> names = methods().stream().map(method -> declared(method).name()).collect(toSet());
    methods().stream()
        .map(FunctionReferenceTest::declared)
        .filter(function -> !function.summary().isEmpty() && !function.example().isEmpty())
        .forEach(function -> names.remove(function.name()));
    assertThat(names).isEmpty();
  }

  @Test
  void examplesGiveTheirResults() {
    List<String> wrong = new ArrayList<>();
    for (Method method : methods()) {
      SqlFunction function = declared(method);
      if (!function.example().isEmpty() && !function.result().isEmpty()) {
        String actual = evaluate(function.example());
        if (actual != null && !actual.equals(function.result())) {
          wrong.add("%s gives %s, not %s".formatted(function.example(), actual, function.result()));
        }
      }
    }
    assertThat(wrong).isEmpty();
  }

  /** Null for what is not constant, such as the time. */
  private static String evaluate(String example) {
    Expressions sql = new Expressions(ZoneOffset.UTC, SqlParser::dataType);
    try {
      LogicalPlan plan =
          new Analyzer(new Catalog(), sql)
              .analyze(SqlParser.query("SELECT CAST((%s) AS STRING)".formatted(example)));
      return sql.fold(((LogicalPlan.Project) plan).expressions().get(0))
          .map(value -> value.isNull() ? "NULL" : (String) value.value())
          .orElse(null);
    } catch (MillraceException failure) {
      return "error " + failure.getErrorClass();
    }
  }

  @Test
  void thePageIsCurrent() throws IOException {
    String page =
        methods().stream()
            .filter(method -> !declared(method).summary().isEmpty())
            .map(FunctionReferenceTest::row)
            .collect(joining("", HEAD, ""));
    if (Boolean.getBoolean("millrace.writeDocs")) {
      Files.writeString(PAGE, page);
    }
    assertThat(Files.readString(PAGE).equals(page))
        .as("docs/functions.md is current; rewrite it with `mvn verify -Dmillrace.writeDocs=true`")
        .isTrue();
  }

  private static String row(Method method) {
    SqlFunction function = declared(method);
    String aliases =
        Stream.of(function.aliases()).map(alias -> ", " + code(alias)).collect(joining());
    return Stream.of(
            code(function.name() + parameters(method)) + aliases,
            function.summary(),
            code(function.example()),
            code(function.result()))
        .map(cell -> cell.replace("|", "\\|").replace("\n", " "))
        .collect(joining(" | ", "| ", " |\n"));
  }

  private static String parameters(Method method) {
    if (!Character.isLetter(declared(method).name().charAt(0))) {
      return "";
    }
    List<Kernel.Input> inputs = Kernels.of(method).inputs();
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < inputs.size(); i++) {
      Parameter parameter = method.getParameters()[i];
      if (inputs.get(i).role() == Kernel.Role.VARIADIC) {
        text.add(parameter.getName() + "...");
      } else if (inputs.get(i).role().isArgument()) {
        text.add(
            parameter.isAnnotationPresent(Default.class)
                ? "[" + parameter.getName() + "]"
                : parameter.getName());
      }
    }
    return text.toString();
  }

  private static String code(String text) {
    return text.isEmpty() ? "" : text.contains("`") ? "`` " + text + " ``" : "`" + text + "`";
  }
}
