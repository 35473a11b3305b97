package dev.millrace.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationTest {
  private static final Path BASE = Path.of("/base");

  @ParameterizedTest
  @CsvSource({
    "a/../b,/base/b",
    "/data/x,/data/x",
    "file:///data/x,/data/x",
    "FILE:/data/x,/data/x",
    "12:30,/base/12:30"
  })
  void readsFolders(String text, Path expected) {
    assertThat(Location.parse(text, BASE)).isEqualTo(Location.of(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "s3://bucket/x,millrace-s3",
    "s3:/bucket/x,two slashes",
    "hdfs://me:secret@host/x,`hdfs://`",
    "file://host/x,no host",
    "' ',empty"
  })
  void refusesWhatWouldBecomeAStrayFolder(String text, String expected) {
    assertThatThrownBy(() -> Location.parse(text, BASE))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(expected)
        .hasMessageNotContaining("secret");
  }
}
