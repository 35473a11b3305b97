package dev.millrace.internal.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ViewOverFilesTest {
  @Test
  void readsTheSchemaAndEveryFormOfOption() {
    assertThat(
            ViewOverFiles.parse(
                "create temp view t (a DECIMAL(5,2)) using csv options (path 'a, (b).csv', header true, 'sep' = \"\\t\")"))
        .contains(
            new ViewOverFiles(
                "t",
                "a DECIMAL(5,2)",
                "csv",
                Map.of("path", "a, (b).csv", "header", "true", "sep", "\t")));
  }

  @Test
  void leavesOtherStatementsAndRefusesAKeyAlone() {
    assertThat(ViewOverFiles.parse("CREATE TEMP VIEW t AS SELECT 1")).isEmpty();
    assertThatThrownBy(
            () -> ViewOverFiles.parse("CREATE TEMP VIEW t USING csv OPTIONS (path 'a', header)"))
        .hasMessageContaining("Option 2");
  }
}
