package dev.millrace.internal.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.storage.Location;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3ProviderTest {
  @ParameterizedTest
  @CsvSource({
    "s3://bucket,s3://bucket/f",
    "S3://bucket/,s3://bucket/f",
    "s3a://my.bucket//A b/é/,s3://my.bucket/A b/é/f"
  })
  void readsAddresses(String text, String expected) {
    assertThat(Location.parse(text, Path.of("")).resolve("f")).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "s3://,bucket's name",
    "s3://Bucket/x,lower-case",
    "s3a://id:hunter2@bucket/x,bucket's name",
    "s3://bucket/x?key=hunter2,parameters",
    "s3://bucket/../x,as a folder"
  })
  void refusesOthersWithoutRepeatingThem(String text, String expected) {
    assertThatThrownBy(() -> Location.parse(text, Path.of("")))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining(expected)
        .hasMessageNotContaining("hunter2");
  }
}
