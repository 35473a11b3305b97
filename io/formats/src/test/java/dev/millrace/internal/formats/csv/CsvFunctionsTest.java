package dev.millrace.internal.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.Session;
import dev.millrace.internal.function.SqlFunction;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvFunctionsTest {
  private static final Session SESSION = Queries.session();

  static Stream<Arguments> examples() {
    return Stream.of(CsvFunctions.class.getMethods())
        .flatMap(method -> Stream.ofNullable(method.getAnnotation(SqlFunction.class)))
        .filter(function -> !function.example().isEmpty())
        .map(function -> Arguments.of(function.example(), function.result()));
  }

  @ParameterizedTest
  @MethodSource("examples")
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      from_csv('1,x,y', 'a INT, _corrupt_record STRING, b STRING') => {1, 1,x,y, x}
      from_csv(' 4, 2.5,300', 'a INT, b DOUBLE, c TINYINT') => {null, 2.5, null}
      from_csv('-,"",Inf', 'a STRING, b STRING, c FLOAT', map('nullValue', '-')) => {null, , Infinity}
      from_csv('1.200,5;3.1.25', 'a DECIMAL(6,1), d DATE', map('sep', ';', 'locale', 'de', 'dateFormat', 'd.M.yy')) => {1200.5, 2025-01-03}
      from_csv('31/01/2024', 'd DATE') => {null}
      to_csv(named_struct('a', array(1, NULL), 'b', X'0A', 'c', '', 'd', NULL)) => "[1,]",[0A],"",
      to_csv(named_struct('t', TIMESTAMP'2024-06-01 00:00:00'), map('timeZone', '+02:00')) => 2024-06-01T02:00:00.000+02:00
      """)
  void gives(String expression, String result) throws InterruptedException {
    assertThat(Queries.rows(SESSION.sql("SELECT CAST(" + expression + " AS STRING)")))
        .containsExactly("[" + result + "]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      from_csv('x', 'a INT', map('mode', 'FAILFAST')) => MALFORMED_RECORD_IN_PARSING
      from_csv('1', 'a INT', map('mode', 'DROPMALFORMED')) => PARSE_MODE_UNSUPPORTED
      from_csv('1', 'a ARRAY<INT>') => UNSUPPORTED_DATATYPE
      from_csv('1', 'a INT', map('seperator', ';')) => UNKNOWN_OPTION
      to_csv(1) => UNSUPPORTED_INPUT_TYPE
      """)
  void refuses(String expression, String errorClass) {
    assertThatThrownBy(() -> Queries.rows(SESSION.sql("SELECT " + expression)))
        .hasMessageContaining(errorClass);
  }
}
