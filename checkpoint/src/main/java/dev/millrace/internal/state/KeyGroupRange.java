package dev.millrace.internal.state;

/** The key groups from {@code first} up to, but without, {@code end}. */
public record KeyGroupRange(int first, int end) {
  public static final KeyGroupRange ALL = new KeyGroupRange(0, KeyGroups.COUNT);

  /** The groups that {@link KeyGroups#owner} gives to the task. */
  public static KeyGroupRange ofTask(int taskIndex, int taskCount) {
    return new KeyGroupRange(firstOf(taskIndex, taskCount), firstOf(taskIndex + 1, taskCount));
  }

  public int size() {
    return end - first;
  }

  private static int firstOf(int taskIndex, int taskCount) {
    return (taskIndex * KeyGroups.COUNT + taskCount - 1) / taskCount;
  }
}
