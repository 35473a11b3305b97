package dev.millrace.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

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
}
