package dev.millrace.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class SparkAnswersTest {
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "spark-answers.txt", delimiterString = "==>")
  void answersAsSparkDoes(String query, String expected) {
    OneRowTable table = new OneRowTable();
    if (expected.startsWith("struct<")) {
      assertThat(OneRowTable.answer(table.plan(query))).isEqualTo(expected);
    } else {
      assertThatThrownBy(() -> table.plan(query))
          .isInstanceOfSatisfying(
              AnalysisException.class,
              e -> {
                assertThat(e.getErrorClass()).isEqualTo(expected);
                assertThat(e.getPlace()).isPresent();
              });
    }
  }
}
