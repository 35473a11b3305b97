package dev.millrace.internal.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatementsTest {
  private static List<String> split(String text) throws IOException {
    Statements statements = new Statements(new StringReader(text));
    List<String> all = new ArrayList<>();
    for (Optional<String> next = statements.next(); next.isPresent(); next = statements.next()) {
      all.add(next.get());
    }
    return all;
  }

  @Test
  void semicolonsInQuotesAndCommentsEndNothing() throws IOException {
    String statement = "SELECT ';\\';', \";\", `;`, r'\\' /* ; /* ; */ ' */ -- ;'\n, 1";
    assertThat(split(statement + "; SELECT 2")).containsExactly(statement, "SELECT 2");
  }

  @Test
  void emptyStatementsAndLeadingCommentsAreSkipped() throws IOException {
    assertThat(split("\uFEFF-- title\r\n;; /* a */ SET a=b ;\r\n-- end"))
        .containsExactly("SET a=b");
  }

  @Test
  void whatIsNeverClosedIsLeftToTheParser() throws IOException {
    assertThat(split("/* a; b")).containsExactly("/* a; b");
    assertThat(split("SELECT 'a; b")).containsExactly("SELECT 'a; b");
  }
}
