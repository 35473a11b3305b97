package dev.millrace.internal.runtime;

import java.io.IOException;
import java.util.Random;

/** Decides which call to the storage or the sink goes wrong. */
final class Faults {
  /** What goes wrong. */
  enum Kind {
    /** One call fails. */
    HICCUP,
    /** Every write fails from then on, while reading and deleting still work. */
    FULL_DISK,
    /** The process is dead: nothing that its code still does reaches the world. */
    KILL
  }

  private Kind kind = Kind.HICCUP;
  private int pointsLeft = -1;
  private boolean inReads;
  private boolean struck;
  private String place = "";

  /** Draws the next fault. Half of them spare reads, which would crowd out the rarer changes. */
  void arm(Random random) {
    kind = Kind.values()[random.nextInt(Kind.values().length)];
    inReads = kind != Kind.FULL_DISK && random.nextBoolean();
    pointsLeft = random.nextInt(inReads ? 40 : 1 << random.nextInt(1, 6));
    struck = false;
  }

  void disarm() {
    pointsLeft = -1;
    struck = false;
  }

  boolean hasStruck() {
    return struck;
  }

  boolean hasKilled() {
    return struck && kind == Kind.KILL;
  }

  /** The fault that has struck, and where. */
  String describe() {
    return kind + " " + place;
  }

  void pass(String point) throws IOException {
    pass(point, kind != Kind.FULL_DISK);
  }

  void passReading(String point) throws IOException {
    pass(point, inReads || hasKilled());
  }

  void passNeedingSpace(String point) throws IOException {
    pass(point, true);
  }

  private void pass(String point, boolean exposed) throws IOException {
    if (exposed && (struck ? kind != Kind.HICCUP : pointsLeft-- == 0)) {
      if (!struck) {
        struck = true;
        place = point;
      }
      throw new IOException("simulated " + describe());
    }
  }
}
