package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.Expr;
import java.util.function.Supplier;

/**
 * One stored field of an aggregate.
 *
 * @param ofOneRow the partial result of a single input row
 */
public record Part(Expr ofOneRow, Supplier<Combiner> combiner) {}
