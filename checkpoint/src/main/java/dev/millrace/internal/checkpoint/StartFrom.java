package dev.millrace.internal.checkpoint;

/** Which checkpoint a recovery starts from. Ids are never used twice, whatever is chosen. */
public sealed interface StartFrom {
  StartFrom NEWEST = new Newest();

  /** The newest one that is not damaged. */
  record Newest() implements StartFrom {}

  /** This one, or an error. The next checkpoint to be published supersedes all newer ones. */
  record Exactly(long id) implements StartFrom {}
}
