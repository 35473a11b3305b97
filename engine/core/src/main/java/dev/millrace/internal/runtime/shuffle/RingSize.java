package dev.millrace.internal.runtime.shuffle;

/**
 * The capacity between one pair of tasks.
 *
 * @param slots a power of two
 * @param slotBytes the size at which a slot counts as full; a larger row still travels whole
 */
public record RingSize(int slots, int slotBytes) {
  public static final RingSize DEFAULT = new RingSize(16, 16 * 1024);
}
