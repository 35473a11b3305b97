package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate of a query, with arguments already cast to what the function takes.
 *
 * @param function the canonical name, in lower case
 * @param arguments none for {@code count(*)}
 * @param filter the condition of a FILTER clause
 */
public record AggregateCall(
    String function,
    List<Expr> arguments,
    boolean distinct,
    @Nullable Expr filter,
    DataType type) {}
