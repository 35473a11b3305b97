package dev.millrace.internal.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.sql.SqlParser;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Expressions against the answers that Spark 4.3 gave in ANSI mode. A line of a file is {@code
 * expression => type value}, with the value as JSON, or {@code expression => ERROR [class]}. A line
 * {@code zone ID} sets the session's time zone, which starts as UTC. The file of differences alone
 * holds our own answers, for the departures that docs/types.md and docs/json.md list.
 */
class ExpressionValuesTest {
  private static final String ARROW = " => ";
  private static final String ZONE = "zone ";

  @ParameterizedTest
  @ValueSource(strings = {"casts", "strings", "arithmetic", "json", "differences"})
  void givesTheRecordedAnswers(String topic) throws IOException {
    List<String> lines = lines(topic);
    List<String> disagreements = new ArrayList<>();
    ZoneId zone = ZoneOffset.UTC;
    for (String line : lines) {
      if (line.startsWith(ZONE)) {
        zone = ZoneId.of(line.substring(ZONE.length()));
        continue;
      }
      String expression = line.substring(0, line.indexOf(ARROW));
      String answer = answer(expression, zone);
      if (!line.equals(expression + ARROW + answer)) {
        disagreements.add(line + ", but we give " + answer);
      }
    }
    assertThat(lines).isNotEmpty();
    assertThat(String.join("\n", disagreements)).isEmpty();
  }

  private static String answer(String text, ZoneId zone) {
    Expressions sql = new Expressions(zone, SqlParser::dataType);
    try {
      LogicalPlan plan =
          new Analyzer(new Catalog(), sql).analyze(SqlParser.query("SELECT " + text));
      Expr expression = ((LogicalPlan.Project) plan).expressions().get(0);
      String array =
          (String)
              requireNonNull(
                  sql.fold(sql.call("to_json", sql.call("array", expression)))
                      .orElseThrow()
                      .value());
      return expression.type().simpleString()
          + " "
          + (array.equals("[null]") ? "NULL" : array.substring(1, array.length() - 1));
    } catch (MillraceException e) {
      return "ERROR [" + e.getErrorClass() + "]";
    }
  }

  private static List<String> lines(String topic) throws IOException {
    try (InputStream in =
        requireNonNull(
            ExpressionValuesTest.class.getResourceAsStream(
                "expression-values/" + topic + ".txt"))) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}
