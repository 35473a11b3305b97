package dev.millrace.internal.formats.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.DataFrame;
import dev.millrace.DataFrameReader;
import dev.millrace.Session;
import dev.millrace.memory.MemorySource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CsvFilesTest {
  private static final String SCHEMA = "shop_id INT, name STRING, opened DATE, sales DECIMAL(8,2)";
  private static final String HEADER = "shop_id,name,opened,sales\n";
  private static final String FIRST = "1,\"Zoë, \"\"Z\"\"\",2024-01-31,1250.50\n";
  private static final String SECOND = "2,Total,2023-02-01,-7.00\n";
  private static final String CLEAN = HEADER + FIRST + SECOND;
  private static final List<String> ROWS =
      List.of("[1, Zoë, \"Z\", 2024-01-31, 1250.50]", "[2, Total, 2023-02-01, -7.00]");

  private final Session session = Queries.session();
  @TempDir private Path folder;

  static Stream<String> savedOtherwise() {
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").strip(),
        "Shops,,,\n,,,\n"
            + HEADER
            + ",,,EUR\n"
            + FIRST
            + "\n  \n"
            + HEADER
            + SECOND
            + "Total,,,1243.50\n,,,\n",
        "sep=;\nSALES;Shop Id;note;Name ;opened\n1.250,5;1;x;\"Zoë, \"\"Z\"\"\";31.01.2024\n7-;2,0;;Total;01.02.2023\n",
        "shop_id\tname\topened\tsales\t\n1\tZoë, \"Z\"\t1/31/2024\t1,250.5\t\n 2 \t Total \t2/1/2023\t(7)\t\n",
        HEADER + "1, \"Zoë, \\\"Z\\\"\", 31 Jan 2024, 1.2505E3\n2,Total,\"Feb 1, 2023\",−7\n",
        "a,b,c,d\n" + FIRST + SECOND);
  }

  @ParameterizedTest
  @MethodSource("savedOtherwise")
  void readsAFileAsItWasSaved(String text) throws Exception {
    assertThat(Queries.rows(table(text, "header", "true").schema(SCHEMA).load())).isEqualTo(ROWS);
  }

  @Test
  void readsUtf16AndFindsAHeaderUnasked() throws Exception {
    Files.writeString(file(), CLEAN, StandardCharsets.UTF_16);
    assertThat(
            Queries.rows(session.readStream().format("csv").schema(SCHEMA).load(file().toString())))
        .isEqualTo(ROWS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      n;d/1;01-02-2024 => AMBIGUOUS_DATE => line 2
      n;d/1;31.1.24 => AMBIGUOUS_DATE => two digits
      n;d/1,234;2024-01-01 => AMBIGUOUS_NUMBER => `locale`
      n;d/$1.50;2024-01-01/2.50 €;2024-01-01 => AMBIGUOUS_NUMBER => another currency
      n;d/1;45000/2;45001/3;45002 => CSV_COLUMN_UNREADABLE => line 2 holds `45000`
      d;x/2024-01-01;1 => CSV_HEADER_MISMATCH => no column `n`
      """)
  void stopsRatherThanGuess(String lines, String errorClass, String cause) {
    assertThatThrownBy(
            () ->
                Queries.rows(
                    table(lines.replace('/', '\n'), "header", "true")
                        .schema("n DOUBLE, d DATE")
                        .load()))
        .hasMessageContainingAll(errorClass, cause);
  }

  @Test
  void aCurrencySignIsDropped() throws Exception {
    assertThat(
            Queries.rows(
                    table("n;x\n$1,234.50;a\n-$2;b\n($3.00);c\n4 $;d", "header", "true")
                        .schema("n DOUBLE, x STRING")
                        .load())
                .toString())
        .isEqualTo("[[1234.5, a], [-2.0, b], [-3.0, c], [4.0, d]]");
  }

  @Test
  void anOptionSettlesWhatIsAmbiguous() throws Exception {
    assertThat(
            Queries.rows(
                table("1.234;01/02/2024\n", "locale", "de-DE")
                    .option("dateFormat", "M/d/yyyy")
                    .schema("n DOUBLE, d DATE")
                    .load()))
        .containsExactly("[1234.0, 2024-01-02]");
  }

  @Test
  void keepsALastRowNamedTotalThatIsNoSum() throws Exception {
    assertThat(Queries.rows(table("shop,n\nAral,1\nEsso,2\nTotal,4\n", "header", "true").load()))
        .hasSize(3);
  }

  @Test
  void followsTheMode() throws Exception {
    String text = "1,a\nx,b\n3\n";
    String schema = "n INT, s STRING, _corrupt_record STRING";
    assertThat(Queries.rows(table(text, "sep", ",").schema(schema).load()))
        .containsExactly("[1, a, null]", "[null, b, x,b]", "[3, null, 3]");
    assertThat(Queries.rows(table(text, "mode", "DROPMALFORMED").schema(schema).load()))
        .containsExactly("[1, a, null]");
    assertThatThrownBy(() -> Queries.rows(table(text, "mode", "FAILFAST").schema(schema).load()))
        .hasMessageContainingAll("`n` holds `x`", "line 2");
  }

  @Test
  void namesTheEncodingAsTheCause() throws Exception {
    DataFrameReader reader = table("", "mode", "FAILFAST").schema(SCHEMA);
    Files.writeString(file(), CLEAN, ISO_8859_1);
    assertThatThrownBy(() -> Queries.rows(reader.load())).hasMessageContaining("`encoding`");
    assertThat(Queries.rows(reader.option("encoding", "windows-1252").load())).isEqualTo(ROWS);
  }

  @Test
  void anUnclosedQuoteCostsOnlyItsLine() throws Exception {
    assertThat(
            Queries.rows(
                table("1,\"a\nb\"\n2,\"open\n3,\"c\"\n4,\"open\n5,d\n", "sep", ",")
                    .schema("n INT, s STRING")
                    .load()))
        .containsExactly("[1, a\nb]", "[2, open]", "[3, c]", "[4, open]", "[5, d]");
  }

  @Test
  void takesItsColumnsFromTheFile() throws Exception {
    String text = "Report\nid,when,x,x,\n1,2024-01-01,1,a,\n3000000000,2024-01-02 10:00,2.5,1,\n";
    String types = "typeof(struct(*))";
    assertThat(Queries.rows(table(text, "header", "true").load().selectExpr(types)))
        .contains("[struct<id:string,when:string,x2:string,x3:string>]");
    assertThat(
            Queries.rows(
                table(text, "header", "true").option("inferSchema", true).load().selectExpr(types)))
        .contains("[struct<id:bigint,when:timestamp,x2:double,x3:string>]");
    assertThat(Queries.rows(table("a|b\n", "header", "false").load().selectExpr("_c1")))
        .containsExactly("[b]");
    assertThatThrownBy(() -> table("", "header", "true").load())
        .hasMessageContaining("UNABLE_TO_INFER_SCHEMA");
  }

  @Test
  void aSourceGoesOnWhereItStoppedAndAChangedTableStartsAgain() throws Exception {
    DataFrame table = table(HEADER + FIRST, "header", "true").schema(SCHEMA).load();
    DataFrame source = session.readStream().format("csv").schema(SCHEMA).load(file().toString());
    for (int run = 0; run < 3; run++) {
      copy(source, "source");
      copy(table, "table");
      if (run == 0) {
        Files.writeString(file(), SECOND, StandardOpenOption.APPEND);
      }
    }
    assertThat(copied("source", SCHEMA)).isEqualTo(ROWS);
    assertThat(copied("table", SCHEMA)).containsExactly(ROWS.get(0), ROWS.get(0), ROWS.get(1));
  }

  @Test
  void readsWhatItWrites() throws Exception {
    Random random = new Random(3);
    List<String> texts =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(40), 0, 8)
                        .mapToObj(i -> "ab,\"\\\n;é".substring(i, i + 1))
                        .collect(joining("", "<", ">")))
            .limit(5000)
            .toList();
    try (MemorySource source = MemorySource.named(folder.toString())) {
      texts.forEach(text -> source.add(text, 1));
      copy(
          session
              .readStream()
              .format("memory")
              .schema("s STRING, n INT")
              .option("name", folder.toString())
              .load(),
          "out");
    }
    assertThat(copied("out", "s STRING, n INT"))
        .isEqualTo(texts.stream().map(text -> "[" + text + ", 1]").toList());
  }

  private void copy(DataFrame rows, String name) throws InterruptedException {
    Queries.run(
        rows.writeStream()
            .format("csv")
            .option("header", "true")
            .option("path", folder.resolve(name).toString())
            .option("checkpointLocation", folder.resolve(name + "-checkpoints").toString())
            .queryName(name));
  }

  private List<String> copied(String name, String schema) throws InterruptedException {
    return Queries.rows(
        session.read().format("csv").schema(schema).load(folder.resolve(name).toString()));
  }

  private DataFrameReader table(String text, String key, String value) throws IOException {
    return session
        .read()
        .format("csv")
        .option("path", Files.writeString(file(), text).toString())
        .option(key, value);
  }

  private Path file() {
    return folder.resolve("shops.csv");
  }
}
