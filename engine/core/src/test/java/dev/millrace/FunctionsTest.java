package dev.millrace;

import static dev.millrace.Functions.col;
import static dev.millrace.Functions.concat_ws;
import static dev.millrace.Functions.date_add;
import static dev.millrace.Functions.date_format;
import static dev.millrace.Functions.date_trunc;
import static dev.millrace.Functions.datediff;
import static dev.millrace.Functions.exists;
import static dev.millrace.Functions.filter;
import static dev.millrace.Functions.from_json;
import static dev.millrace.Functions.from_utc_timestamp;
import static dev.millrace.Functions.lit;
import static dev.millrace.Functions.pow;
import static dev.millrace.Functions.regexp_extract;
import static dev.millrace.Functions.round;
import static dev.millrace.Functions.size;
import static dev.millrace.Functions.to_json;
import static dev.millrace.Functions.transform;
import static dev.millrace.Functions.trim;
import static dev.millrace.Functions.upper;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FunctionsTest {
  private final Session session =
      Session.builder().config("spark.sql.session.timeZone", "UTC").build();
  @AutoClose private final Memory memory = new Memory();

  private DataFrame row() {
    memory.source.add(" Ann Lee ", 2.5, Instant.parse("2026-03-04T05:06:07Z"), List.of(3, 1, 2));
    return memory.read(session.readStream(), "s STRING, x DOUBLE, t TIMESTAMP, a ARRAY<INT>");
  }

  @Test
  void stringsNumbersAndTimes() throws Exception {
    Column name = trim(col("s"));
    DataFrame rows =
        row()
            .select(
                concat_ws("-", upper(name), name.substr(1, 3), regexp_extract(name, "(\\w+)$", 1)),
                name.like("A%").and(name.endsWith("ee")),
                round(pow(col("x"), 2), 1),
                date_format(
                    date_trunc("hour", from_utc_timestamp(col("t"), "Asia/Tokyo")), "d MMM HH:mm"),
                datediff(date_add(col("t"), 3), col("t")));

    assertThat(memory.run(rows)).containsExactly("[ANN LEE-Ann-Lee, true, 6.3, 4 Mar 14:00, 3]");
  }

  @Test
  void aNestedLambdaSeesTheOuterElement() throws Exception {
    Column ranks = transform(col("a"), outer -> size(filter(col("a"), inner -> inner.lt(outer))));

    assertThat(memory.run(row().select(ranks, exists(col("a"), each -> each.gt(3)))))
        .containsExactly("[[2, 0, 1], false]");
  }

  @Test
  void optionsReachAFormat() throws Exception {
    Column parsed =
        from_json(lit("{\"d\":\"04.03.2026\"}"), "d DATE", Map.of("dateFormat", "dd.MM.yyyy"));

    assertThat(memory.run(row().select(to_json(parsed, Map.of("dateFormat", "yy/M")))))
        .containsExactly("[{\"d\":\"26/3\"}]");
  }
}
