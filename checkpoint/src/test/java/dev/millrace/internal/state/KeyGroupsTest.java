package dev.millrace.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyGroupsTest {
  /** Checkpoints depend on these values. */
  @Test
  void theHashOfEveryLengthStaysTheSameWhereverTheKeyLies() {
    for (String before : List.of("", "x", "more than a word")) {
      Bytes text = Bytes.utf8(before + "é-millrace-key-ü-0123");
      long all = 0;
      for (int length = 0; before.length() + length <= text.length(); length++) {
        all = 31 * all + KeyGroups.hash(new Bytes().slice(text, before.length(), length));
      }
      assertThat(all).isEqualTo(0x86751747fca4f959L);
    }
  }
}
