package dev.millrace.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.bytes.Bytes;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyGroupsTest {
  @Test
  void aTasksRangeIsExactlyTheGroupsThatItOwns() {
    for (int tasks : new int[] {1, 2, 3, 7, 20, 1000, 1024}) {
      int expectedFirst = 0;
      for (int task = 0; task < tasks; task++) {
        KeyGroupRange range = KeyGroupRange.ofTask(task, tasks);
        assertThat(range.first()).isEqualTo(expectedFirst);
        assertThat(KeyGroups.owner(range.first(), tasks)).isEqualTo(task);
        assertThat(KeyGroups.owner(range.end() - 1, tasks)).isEqualTo(task);
        expectedFirst = range.end();
      }
      assertThat(expectedFirst).isEqualTo(KeyGroups.COUNT);
    }
  }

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
