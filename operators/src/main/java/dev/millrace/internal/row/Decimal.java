package dev.millrace.internal.row;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A reusable decimal number. It is compact, and costs no allocation, whenever its digits fit a
 * long, whatever the precision of its type.
 */
public final class Decimal {
  private long compact;
  private @Nullable BigInteger wide;
  private int scale;

  public Decimal set(long unscaled, int newScale) {
    compact = unscaled;
    wide = null;
    scale = newScale;
    return this;
  }

  public Decimal set(BigInteger unscaled, int newScale) {
    set(unscaled.longValue(), newScale);
    if (unscaled.bitLength() >= Long.SIZE) {
      wide = unscaled;
    }
    return this;
  }

  public Decimal set(BigDecimal value) {
    return set(value.unscaledValue(), value.scale());
  }

  public Decimal set(Decimal other) {
    compact = other.compact;
    wide = other.wide;
    scale = other.scale;
    return this;
  }

  public boolean isCompact() {
    return wide == null;
  }

  /** Meaningful only when compact. */
  public long unscaledLong() {
    return compact;
  }

  public BigInteger unscaledValue() {
    return wide == null ? BigInteger.valueOf(compact) : wide;
  }

  public int scale() {
    return scale;
  }

  public int signum() {
    return wide == null ? Long.signum(compact) : wide.signum();
  }

  public BigDecimal toBigDecimal() {
    return wide == null ? BigDecimal.valueOf(compact, scale) : new BigDecimal(wide, scale);
  }

  @Override
  public String toString() {
    return toBigDecimal().toPlainString();
  }
}
