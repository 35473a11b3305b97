package dev.millrace.internal.library;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.function.Default;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Value;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Random numbers, drawn anew for each row. */
public final class RandomNumbers {
  private RandomNumbers() {}

  /**
   * Scratch that holds one task's generator for one call, started from the call's seed if it has
   * one.
   */
  public static final class Generator {
    private final SplittableRandom random;

    public Generator(CallSite site) {
      random =
          !site.arguments().isEmpty() && site.constant(0) instanceof Number seed
              ? new SplittableRandom(seed.longValue())
              : new SplittableRandom();
    }
  }

  @SqlFunction(
      name = "rand",
      aliases = "random",
      summary = "A random DOUBLE from 0 up to 1, with an optional constant seed.",
      example = "rand() < 1",
      result = "true",
      deterministic = false)
  public static double uniform(
      @Sql(value = "integral", constant = true) @Default("NULL") @Nullable Value seed,
      @Scratch Generator generator) {
    return generator.random.nextDouble();
  }

  @SqlFunction(
      name = "randn",
      summary =
          "A random DOUBLE from the standard normal distribution, with an optional constant seed.",
      example = "abs(randn(7)) < 10",
      result = "true",
      deterministic = false)
  public static double normal(
      @Sql(value = "integral", constant = true) @Default("NULL") @Nullable Value seed,
      @Scratch Generator generator) {
    return generator.random.nextGaussian();
  }
}
