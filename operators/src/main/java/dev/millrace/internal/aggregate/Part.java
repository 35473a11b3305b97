package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.ArrayType;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One stored field of an aggregate.
 *
 * @param ofOneRow the partial result of a single input row
 * @param store how {@link Cells} keeps a part that grows; null for one that is small
 */
public record Part(
    Expr ofOneRow, Supplier<Combiner> combiner, @Nullable Function<Shelf, PartStore> store) {
  public Part(Expr ofOneRow, Supplier<Combiner> combiner) {
    this(ofOneRow, combiner, null);
  }

  /** The ways in which {@link Cells} keeps a part. Manifests hold these names. */
  public enum Keeping {
    INLINE,
    LIST,
    DISTINCT,
    TIERS
  }

  public Keeping keeping() {
    if (store == null) {
      return Keeping.INLINE;
    }
    if (store instanceof Tiers) {
      return Keeping.TIERS;
    }
    return ofOneRow.type() instanceof ArrayType ? Keeping.LIST : Keeping.DISTINCT;
  }

  private record Tiers(Supplier<Combiner> combiner) implements Function<Shelf, PartStore> {
    @Override
    public PartStore apply(Shelf shelf) {
      return new TieredStore(shelf, combiner.get());
    }
  }

  /** A part whose size has a bound, but a large one. */
  static Part tiered(Expr ofOneRow, Supplier<Combiner> combiner) {
    return new Part(ofOneRow, combiner, new Tiers(combiner));
  }

  Part onlyIf(Expressions sql, Expr condition) {
    return new Part(Aggregates.onlyIf(sql, condition, ofOneRow), combiner, store);
  }
}
