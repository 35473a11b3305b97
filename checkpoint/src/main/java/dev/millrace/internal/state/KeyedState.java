package dev.millrace.internal.state;

/**
 * The state of one operator in one task. Only that task's thread may use it.
 *
 * <p>Every entry belongs to a key group, and moves with that group when the parallelism changes.
 */
public interface KeyedState {
  /** The table of this name, holding whatever the restored checkpoint had in it. */
  StateTable table(String name);

  /** The timers of this name, holding whatever the restored checkpoint had in them. */
  TimerQueue timers(String name);

  /** The keys of this name, holding whatever the restored checkpoint had in them. */
  ExpiringKeys expiringKeys(String name);

  /** The key groups that this task owns. */
  KeyGroupRange keyGroups();
}
