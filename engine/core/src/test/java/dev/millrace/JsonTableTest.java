package dev.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTableTest {
  private static final String SCHEMA = "shop_id INT, opened DATE, sales DECIMAL(6,2)";

  private final Session session = Session.builder().config("millrace.pin", "off").build();
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'shop_id':1,'opened':'2024-02-01','sales':12.5}\n{'shop_id':2,'opened':'2024-01-31'}",
        "// shops\n{'Shop ID':'1','opened':'01/02/2024','sales':'12,5',}\n{'Shop ID':2.0,'opened':'31/01/2024'}\n",
        "[\n  {\n    'shop_id': 1, 'note': '}',\n    'opened': '1 Feb 2024', 'sales': 12.5\n  },{'shop_id':2,'opened':'2024/1/31'}\n]\n"
      })
  void readsAFileAsItWasTyped(String text) throws Exception {
    assertThat(rows(table(text).schema(SCHEMA).load()))
        .containsExactly("[1, 2024-02-01, 12.50]", "[2, 2024-01-31, null]");
  }

  @Test
  void stopsAtAnAmbiguousDateUnlessItIsAStray() throws Exception {
    assertThatThrownBy(() -> rows(table("{'opened':'01/02/2024'}").schema("opened DATE").load()))
        .hasMessageContainingAll("AMBIGUOUS_DATE", "line 1", "dateFormat");
    assertThat(
            rows(
                table("{'opened':'2024-01-01'}\n".repeat(2) + "{'opened':'01/02/2024'}")
                    .schema("opened DATE")
                    .load()))
        .endsWith("[null]");
  }

  @Test
  void failFastJudgesAsSparkDoes() {
    assertThatThrownBy(
            () -> rows(table("{'shop_id':'1'}").schema(SCHEMA).option("mode", "FAILFAST").load()))
        .hasMessageContaining("$.shop_id");
  }

  @Test
  void infersItsSchemaAndIsFoundByName() throws Exception {
    table("{'b':1,'a':[]}\nbroken\n{'b':2.5,'a':[true],'c':null}")
        .load()
        .createOrReplaceTempView("shops");
    assertThat(rows(session.read().table("SHOPS").selectExpr("typeof(struct(*))")))
        .contains("[struct<a:array<boolean>,b:double,c:string>]");
    assertThat(
            rows(
                session.sql(
                    "SELECT b FROM shops WHERE b > 2 UNION ALL SELECT -b FROM shops WHERE b < 2")))
        .containsExactlyInAnyOrder("[2.5]", "[-1.0]");
    assertThatThrownBy(() -> session.read().table("shop"))
        .hasMessageContainingAll("TABLE_OR_VIEW_NOT_FOUND", "`shops`");
  }

  private DataFrameReader table(String text) throws IOException {
    return session
        .read()
        .format("json")
        .option(
            "path",
            Files.writeString(folder.resolve("shops.json"), text.replace('\'', '"')).toString());
  }

  private static List<String> rows(DataFrame query) throws InterruptedException {
    try (Memory memory = new Memory()) {
      return memory.run(query);
    }
  }
}
