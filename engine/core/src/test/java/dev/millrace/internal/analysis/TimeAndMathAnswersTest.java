package dev.millrace.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.sql.SqlParser;
import dev.millrace.internal.types.AtomicType;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class TimeAndMathAnswersTest {
  @ParameterizedTest(name = "{1} in {0}")
  @CsvFileSource(resources = "time-and-math-answers.txt", delimiterString = "==>")
  void answersAsSparkDoes(ZoneId zone, String expression, String expected) {
    assertThat(answer(zone, expression)).isEqualTo(expected);
  }

  private static String answer(ZoneId zone, String expression) {
    Expressions sql = new Expressions(zone, SqlParser::dataType);
    try {
      LogicalPlan plan =
          new Analyzer(new Catalog(), sql).analyze(SqlParser.query("SELECT " + expression));
      Expr value = ((LogicalPlan.Project) plan).expressions().get(0);
      Literal text = sql.fold(sql.cast(value, AtomicType.STRING)).orElseThrow();
      return value.type().simpleString() + " " + (text.isNull() ? "NULL" : text.value());
    } catch (MillraceException failure) {
      return failure.getErrorClass();
    }
  }
}
