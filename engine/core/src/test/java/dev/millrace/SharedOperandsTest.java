package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nested rewrites that use an operand twice stand for trees far too large to walk. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SharedOperandsTest {
  private static final int DEPTH = 40;

  @AutoClose private final Memory memory = new Memory();

  private static String nest(String template, String innermost) {
    String text = innermost;
    for (int i = 0; i < DEPTH; i++) {
      text = template.formatted(text);
    }
    return text;
  }

  @ParameterizedTest
  @ValueSource(strings = {"(%s BETWEEN true AND true)", "(%s <=> true)"})
  void theyAreGroupedAggregatedParsedAndExplained(String template) throws Exception {
    try (Pipeline pipeline = Pipeline.builder("deep").continuous(false).build()) {
      memory.createSink(pipeline, "out");
      memory.read(pipeline.readStream(), "a BOOLEAN, b BOOLEAN").createOrReplaceTempView("t");
      pipeline.updateFlow(
          "deep",
          "out",
          pipeline.sql(
              """
          SELECT %1$s, count(%1$s), count(%2$s), %3$s,
            max(from_json(IF(%1$s, '{"x":7}', '{}'), 'x INT, y INT').x)
          FROM t WHERE %1$s GROUP BY %1$s"""
                  .formatted(nest(template, "a"), nest(template, "b"), nest(template, "max(a)"))));
      memory.source.add(true, true);

      assertThat(pipeline.explain()).hasSizeLessThan(50_000);
      pipeline.start().awaitTermination();
    }
    assertThat(memory.rows()).containsExactly("[true, 1, 1, true, 7]");
  }
}
