package dev.millrace.internal.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An expression with children. Rewrites such as BETWEEN use an operand twice, so a few nodes can
 * stand for a tree of exponential size. Hashing, comparing and spelling meet each node only once.
 */
public abstract class Composite implements Expr {
  // Checkpoints name state by an expression's text, so these three are part of the stored format.
  private static final int LONGEST_TEXT = 2_000;
  private static final int KEPT_CODE_POINTS = 100;
  private static final int DIGEST_BYTES = 16;

  private static final long SCRAMBLER = 0x9E3779B97F4A7C15L;

  // Computed on demand. Threads that race store the same values.
  private int hash;
  private @Nullable String text;

  Composite() {}

  /** What tells this node from others of its class that have the same children. */
  abstract List<Object> attributes();

  /** SQL-like text, made of the children's {@code toString}. */
  abstract String spell();

  @Override
  public final int hashCode() {
    if (hash == 0) {
      hash =
          Long.hashCode(SCRAMBLER * Objects.hash(getClass().getName(), attributes(), children()))
              | 1;
    }
    return hash;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Composite node && matches(node, new IdentityHashMap<>());
  }

  /** A pair that is met again is equal, since the first difference ends the comparison. */
  private boolean matches(Composite other, IdentityHashMap<Expr, Set<Expr>> met) {
    if (hashCode() != other.hashCode() || getClass() != other.getClass()) {
      return false;
    }
    if (!met.computeIfAbsent(this, unused -> Collections.newSetFromMap(new IdentityHashMap<>()))
        .add(other)) {
      return true;
    }
    List<Expr> mine = children();
    List<Expr> theirs = other.children();
    boolean equal = mine.size() == theirs.size() && attributes().equals(other.attributes());
    for (int i = 0; equal && i < mine.size(); i++) {
      equal =
          (mine.get(i) instanceof Composite left && theirs.get(i) instanceof Composite right)
              ? left.matches(right, met)
              : mine.get(i).equals(theirs.get(i));
    }
    return equal;
  }

  /** A very long text is cut short, and ends in a digest that still tells it from any other. */
  @Override
  public final String toString() {
    String known = text;
    if (known == null) {
      String whole = spell();
      known = whole.length() <= LONGEST_TEXT ? whole : abbreviate(whole);
      text = known;
    }
    return known;
  }

  private static String abbreviate(String whole) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(whole.getBytes(UTF_8));
      return "%s...[%s]"
          .formatted(
              whole.substring(0, whole.offsetByCodePoints(0, KEPT_CODE_POINTS)),
              HexFormat.of().formatHex(digest, 0, DIGEST_BYTES));
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException("Every JDK has SHA-256", impossible);
    }
  }
}
