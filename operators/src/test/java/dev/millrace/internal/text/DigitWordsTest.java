package dev.millrace.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.LittleEndian;
import java.util.List;
import org.junit.jupiter.api.Test;

class DigitWordsTest {
  @Test
  void spellsEveryHalfOfAWord() {
    byte[] text = new byte[Long.BYTES];
    for (long half = 0; half < 10_000; half++) {
      for (long value : List.of(half, half * 10_000, half * 10_000 + 9_999)) {
        LittleEndian.putLong(text, 0, DigitWords.spell(value));
        assertThat(new String(text, US_ASCII))
            .isEqualTo(Long.toString(100_000_000 + value).substring(1));
        assertThat(DigitWords.parse(0, text, 0, text.length)).isEqualTo(value);
      }
    }
  }

  @Test
  void digitsStopAtAnyOtherByteAndAtTheEnd() {
    for (int count = 1; count <= 18; count++) {
      String digits = "908172635445362718".substring(0, count);
      for (int next = 0; next < 256; next++) {
        byte[] text = (digits + (char) next).getBytes(ISO_8859_1);
        assertThat(DigitWords.endOfDigits(text, 0, count)).isEqualTo(count);
        assertThat(DigitWords.endOfDigits(text, 0, count + 1))
            .isEqualTo(next >= '0' && next <= '9' ? count + 1 : count);
        assertThat(DigitWords.parse(0, text, 0, count)).isEqualTo(Long.parseLong(digits));
      }
    }
  }
}
