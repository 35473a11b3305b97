package dev.millrace.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.errors.MillraceException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

class CollectionAnswersTest {
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(
      resources = "collection-answers.txt",
      delimiterString = " ==> ",
      quoteCharacter = '¬')
  void answersAsSparkDoes(String expression, String expected) {
    assertThat(answer(expression)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sequence(0, 10000000)",
        "sequence(-9223372036854775807, 9223372036854775807)",
        "array_repeat(1, 10000001)",
        "array_insert(array(1), -10000001, 2)",
        "sequence(TIMESTAMP '2000-01-01', TIMESTAMP '2001-01-01', INTERVAL 1 SECOND)",
        "sequence(DATE '0001-01-01', DATE '+100000-01-01', INTERVAL 25 HOURS)"
      })
  void hugeArraysAreRefused(String expression) {
    assertThat(answer(expression)).startsWith("COLLECTION_SIZE_LIMIT_EXCEEDED");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sequence(1, 3, 0)",
        "sequence(1, 3, -1)",
        "sequence(DATE '2025-01-01', DATE '2025-01-03', INTERVAL -1 MONTH)",
        "sequence(DATE '2025-01-01', DATE '2025-01-03', INTERVAL 12 HOURS)"
      })
  void aStepMustLeadToTheStop(String expression) {
    assertThat(answer(expression)).isEqualTo("ILLEGAL_SEQUENCE_BOUNDARIES");
  }

  private static String answer(String expression) {
    try {
      return OneRowTable.answer(new OneRowTable().plan("SELECT " + expression + " AS v"));
    } catch (MillraceException e) {
      return e.getErrorClass();
    }
  }
}
