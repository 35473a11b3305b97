package dev.millrace.internal.decimal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.row.Decimal;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Decimal arithmetic against BigDecimal, on both sides of the edge of a long. */
class DecimalsTest {
  private static final int CASES = 30_000;

  private final Random random = new Random(38);
  private final Decimal out = new Decimal();

  @Test
  void calculatesAsBigDecimalDoes() {
    for (int i = 0; i < CASES; i++) {
      BigDecimal left = next();
      BigDecimal right = next();
      Decimal a = new Decimal().set(left);
      Decimal b = new Decimal().set(right);
      assertThat(Decimals.add(a, b, out).toBigDecimal()).isEqualTo(left.add(right));
      assertThat(Decimals.subtract(a, b, out).toBigDecimal()).isEqualTo(left.subtract(right));
      assertThat(Decimals.multiply(a, b, out).toBigDecimal()).isEqualTo(left.multiply(right));
      assertThat(Decimals.negate(a, out).toBigDecimal()).isEqualTo(left.negate());
      assertThat(Integer.signum(Decimals.compare(a, b))).isEqualTo(left.compareTo(right));
      assertThat(Decimals.toDouble(a)).isEqualTo(Double.parseDouble(left.toString()));
      assertThat(Decimals.toFloat(a)).isEqualTo(Float.parseFloat(left.toString()));
      if (right.signum() != 0) {
        int scale = random.nextInt(24);
        assertThat(Decimals.divide(a, b, scale, out).toBigDecimal())
            .isEqualTo(left.divide(right, scale, RoundingMode.HALF_UP));
        assertThat(Decimals.quotient(a, b, out).toBigDecimal())
            .isEqualTo(left.divide(right, 0, RoundingMode.DOWN));
        assertThat(Decimals.remainder(a, b, out).toBigDecimal())
            .isEqualByComparingTo(left.remainder(right));
      }
    }
  }

  @Test
  void roundsAsBigDecimalDoes() {
    List<RoundingMode> modes =
        List.copyOf(EnumSet.complementOf(EnumSet.of(RoundingMode.UNNECESSARY)));
    for (int i = 0; i < CASES; i++) {
      BigDecimal value = next();
      int precision = random.nextInt(1, 39);
      int scale = random.nextInt(precision + 1);
      RoundingMode mode = modes.get(i % modes.size());
      assertThat(Decimals.rescale(out.set(value), scale - 5, mode, out).toBigDecimal())
          .isEqualTo(value.setScale(scale - 5, mode));

      BigDecimal rounded = value.setScale(scale, RoundingMode.HALF_UP);
      boolean fits = Decimals.toType(out.set(value), precision, scale, out);
      assertThat(fits)
          .as("%s as (%d, %d)", value, precision, scale)
          .isEqualTo(rounded.precision() <= precision);
      if (fits) {
        assertThat(out.toBigDecimal()).isEqualTo(rounded);
      }
    }
  }

  private BigDecimal next() {
    BigInteger digits =
        random.nextInt(10) == 0
            ? BigInteger.valueOf(Long.MAX_VALUE).add(BigInteger.valueOf(random.nextInt(3)))
            : new BigInteger(random.nextInt(random.nextBoolean() ? 30 : 126), random);
    return new BigDecimal(
        random.nextBoolean() ? digits : digits.negate(),
        random.nextInt(random.nextBoolean() ? 4 : 39));
  }
}
