package dev.millrace.internal.strings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.function.Evaluation;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.text.Base64Codec;
import dev.millrace.internal.text.Utf8;
import dev.millrace.internal.types.AtomicType;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The routines that work in place, against the JDK's, on seeded random input. */
class AgainstTheJdkTest {
  private static final int ROUNDS = 5_000;

  private final Random random = new Random(7);
  private final BytesBuilder out = new BytesBuilder();

  private String text(String alphabet, int maxLength) {
    int[] letters = alphabet.codePoints().toArray();
    int[] picked =
        random
            .ints(random.nextInt(maxLength + 1), 0, letters.length)
            .map(i -> letters[i])
            .toArray();
    return new String(picked, 0, picked.length);
  }

  /** A view into the middle of an array, as rows give. */
  private static Bytes view(String text) {
    Bytes padded = Bytes.utf8("aa" + text + "aa");
    return new Bytes().slice(padded, 2, padded.length() - 4);
  }

  @Test
  void caseMappingsCoverEveryLetter() {
    for (int codePoint = 0; codePoint < 0x1F000; codePoint++) {
      if (Character.getType(codePoint) != Character.SURROGATE) {
        String letter = Character.toString(codePoint);
        LetterCase.upper(view(letter), out.clear());
        LetterCase.lower(view(letter), out);
        assertThat(out.toString())
            .isEqualTo(letter.toUpperCase(Locale.ROOT) + letter.toLowerCase(Locale.ROOT));
      }
    }
  }

  @Test
  void brokenUtf8IsRepairedAsJavaDoes() {
    for (int i = 0; i < ROUNDS; i++) {
      byte[] bytes =
          text("a\u0080\u009f\u00a0\u00bf\u00c0\u00c3\u00e0\u00ed\u00f0\u00f4\u00ff", 6)
              .getBytes(StandardCharsets.ISO_8859_1);
      assertThat(Utf8.repair(Bytes.of(bytes), out.clear()).toArray())
          .isEqualTo(new String(bytes, UTF_8).getBytes(UTF_8));
    }
  }

  @Test
  void likeAgreesWithARegularExpression() {
    Expr escape = Evaluation.literal("\\");
    CallSite site =
        new CallSite(
            "like",
            List.of(escape, escape, escape),
            AtomicType.BOOLEAN,
            ZoneOffset.UTC,
            FunctionContext.DETACHED);
    for (int i = 0; i < ROUNDS; i++) {
      String pattern = text("aé😀%%_", 5);
      String text = text("aaé😀\n", 5);
      assertThat(new LikePattern(pattern, site).matches(view(text)))
          .as("%s LIKE %s", text, pattern)
          .isEqualTo(text.matches("(?s)" + pattern.replace("_", ".").replace("%", ".*")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"(a)", "(a*)", "(^|,)", "(?<=é)(.)?", "($)", "(\\b)"})
  void splitAndReplaceAgreeWithString(String expression) {
    Regex regex = new Regex(expression);
    RowWriter parts = new RowWriter();
    for (int i = 0; i < ROUNDS / 5; i++) {
      String text = text("aaé,", 6);
      int limit = random.nextInt(4);
      Row row = regex.split(view(text), limit, parts).finish();
      assertThat(
              IntStream.range(0, row.size()).mapToObj(k -> row.getBytes(k, new Bytes()).toString()))
          .containsExactly(text.split(expression, limit == 0 ? -1 : limit));
      regex.on(view(text)).replaceAll(view("<$1$10\\$>"), 0, out.clear());
      assertThat(out.toString()).isEqualTo(text.replaceAll(expression, "<$1$10\\$>"));
    }
  }

  @Test
  void base64AgreesWithTheMimeCodec() {
    for (int i = 0; i < ROUNDS; i++) {
      Bytes plain = view(text("aé~?", 130));
      Base64Codec.encodeMime(plain, out.clear());
      assertThat(out.toString()).isEqualTo(Base64.getMimeEncoder().encodeToString(plain.toArray()));

      String digits = text("Yw/+= !", 7);
      if (Base64Codec.decodeMime(view(digits), out.clear())) {
        assertThat(out.view().toArray()).isEqualTo(Base64.getMimeDecoder().decode(digits));
      } else {
        assertThatThrownBy(() -> Base64.getMimeDecoder().decode(digits))
            .isInstanceOf(IllegalArgumentException.class);
      }
    }
  }

  @Test
  void aThresholdOnlyHidesLargerEditDistances() {
    EditDistance distance = new EditDistance();
    for (int i = 0; i < ROUNDS; i++) {
      Bytes left = view(text("abé", 20));
      Bytes right = view(text("abé", 20));
      int threshold = random.nextInt(12);
      int exact = distance.between(left, right, Integer.MAX_VALUE);
      assertThat(distance.between(right, left, threshold))
          .isEqualTo(exact > threshold ? -1 : exact);
    }
  }
}
