package dev.millrace.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.row.Decimal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Numbers as text, against the JDK. */
class NumberTextTest {
  private static final int CASES = 30_000;

  private final Random random = new Random(20_250_307);
  private final NumberParser parser = new NumberParser();
  private final BytesBuilder out = new BytesBuilder();

  @Test
  void longsPrintAndParse() {
    LongStream.concat(
            LongStream.of(0, Long.MIN_VALUE, Long.MAX_VALUE),
            random.longs(CASES).map(bits -> bits >> (bits & 63)))
        .forEach(
            value -> {
              NumberPrinter.appendLong(out.clear(), value);
              assertThat(out.view()).hasToString(Long.toString(value));
              assertThat(parser.parseLong(out.array(), 0, out.length())).isTrue();
              assertThat(parser.longValue()).isEqualTo(value);
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "-",
        "1.0",
        "1e3",
        "1 2",
        "--1",
        "9223372036854775808",
        "-9223372036854775809",
        "18446744073709551617"
      })
  void refusesWhatIsNoLong(String text) {
    assertThat(parser.parseLong(text.getBytes(UTF_8), 0, text.length())).isFalse();
  }

  @Test
  void parsesFloatingPointAsTheJdkDoes() {
    for (int i = 0; i < CASES; i++) {
      assertParsesAsTheJdk(randomNumber(random.nextBoolean() ? 340 : 20));
    }
  }

  @Test
  void breaksTiesAsTheJdkDoes() {
    for (int i = 0; i < CASES / 10; i++) {
      double wide = Math.scalb(1 + random.nextDouble(), random.nextInt(40, 70));
      float narrow = (float) Math.scalb(wide, -random.nextInt(20, 60));
      assertParsesAsTheJdk(new BigDecimal(wide).add(new BigDecimal(Math.ulp(wide) / 2)).toString());
      String tie = new BigDecimal(narrow + Math.ulp(narrow) / 2.0).toPlainString();
      assertParsesAsTheJdk(tie);
      assertParsesAsTheJdk(tie + (tie.contains(".") ? "" : ".") + "0000000000001");
    }
  }

  @Test
  void acceptsTheSameTextsAsTheJdk() {
    String alphabet = "0019..eE+-fdxp ";
    for (int i = 0; i < CASES; i++) {
      String text =
          random
              .ints(random.nextInt(7), 0, alphabet.length())
              .mapToObj(at -> alphabet.substring(at, at + 1))
              .collect(joining());
      assertThat(parser.parseDouble(text.getBytes(UTF_8), 0, text.length()))
          .as(text)
          .isEqualTo(accepts(Double::parseDouble, text));
      assertThat(parser.parseDecimal(text.getBytes(UTF_8), 0, text.length(), new Decimal()))
          .as(text)
          .isEqualTo(accepts(BigDecimal::new, text.strip()));
    }
  }

  @Test
  void printsDoublesAndFloatsAsTheJdkDoes() {
    for (int i = 0; i < CASES; i++) {
      double value =
          switch (i % 5) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> random.nextInt() / 100.0;
            case 2 -> Math.scalb(random.nextDouble(), random.nextInt(-30, 90));
            case 3 -> Double.parseDouble(random.nextInt(100) + "e" + random.nextInt(-30, 30));
            default -> Math.scalb(1.0, random.nextInt(-1074, 1024));
          };
      NumberPrinter.appendDouble(out.clear(), value);
      assertThat(out.view()).hasToString(Double.toString(value));

      float narrow = i % 5 == 0 ? Float.intBitsToFloat(random.nextInt()) : (float) value;
      NumberPrinter.appendFloat(out.clear(), narrow);
      assertThat(out.view()).hasToString(Float.toString(narrow));
    }
  }

  @Test
  void decimalsParseAndPrintAsBigDecimalDoes() {
    Decimal value = new Decimal();
    for (int i = 0; i < CASES; i++) {
      String text = randomNumber(12);
      assertThat(parser.parseDecimal(text.getBytes(UTF_8), 0, text.length(), value))
          .as(text)
          .isTrue();
      assertThat(value.toBigDecimal()).isEqualByComparingTo(text);
      if (value.scale() >= 0) {
        NumberPrinter.appendDecimal(out.clear(), value);
        assertThat(out.view()).hasToString(value.toBigDecimal().toPlainString());
      }
    }
  }

  private void assertParsesAsTheJdk(String text) {
    byte[] padded = ("9" + text + "9").getBytes(UTF_8);
    assertThat(parser.parseDouble(padded, 1, padded.length - 1)).as(text).isTrue();
    assertThat(Double.valueOf(parser.doubleValue())).as(text).isEqualTo(Double.valueOf(text));
    assertThat(parser.parseFloat(padded, 1, padded.length - 1)).as(text).isTrue();
    assertThat(Float.valueOf(parser.floatValue())).as(text).isEqualTo(Float.valueOf(text));
  }

  private String randomNumber(int maxExponent) {
    String whole = new BigInteger(random.nextInt(80), random).toString();
    String fraction =
        random.nextBoolean()
            ? ""
            : "." + "0".repeat(random.nextInt(3)) + new BigInteger(random.nextInt(60), random);
    return (random.nextBoolean() ? "-" : "")
        + whole
        + fraction
        + (random.nextBoolean() ? "" : "e" + random.nextInt(-maxExponent, maxExponent));
  }

  private static boolean accepts(Function<String, Number> jdk, String text) {
    try {
      return jdk.apply(text) != null;
    } catch (NumberFormatException e) {
      return false;
    }
  }
}
