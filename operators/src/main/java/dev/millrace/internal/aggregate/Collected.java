package dev.millrace.internal.aggregate;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.row.Ordering;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.StructType;
import java.util.List;

/** {@code collect_list} and {@code collect_set}. */
final class Collected {
  private Collected() {}

  static Decomposition list(Arguments call) {
    Expr value = call.get(0);
    Part part =
        new Part(onlyWanted(call, Structs.arrayOf(value)), Concatenation::new, ListStore::new);
    return new Decomposition(List.of(part), parts -> orEmpty(call.sql(), parts.get(0)));
  }

  static Decomposition set(Arguments call) {
    Expressions sql = call.sql();
    if (!Ordering.isOrderable(call.get(0).type())) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE",
          "`collect_set` cannot take a MAP. Collect its map_entries instead.");
    }
    // A set has no NULL member, so a value that may be one stays inside its key.
    Expr key = sql.key(List.of(call.get(0)));
    String field = ((StructType) key.type()).names().get(0);
    boolean bare = call.ignoresNulls(true);
    Part part =
        new Part(
            onlyWanted(call, Structs.arrayOf(bare ? sql.field(key, field) : key)),
            Union::new,
            SetStore::new);
    return new Decomposition(
        List.of(part), parts -> orEmpty(sql, bare ? parts.get(0) : sql.field(parts.get(0), field)));
  }

  private static Expr onlyWanted(Arguments call, Expr array) {
    return call.ignoresNulls(true)
        ? Aggregates.unlessNull(call.sql(), List.of(call.get(0)), array)
        : array;
  }

  private static Expr orEmpty(Expressions sql, Expr array) {
    return sql.call("coalesce", array, Literal.of(List.of(), array.type()));
  }

  private static final class Concatenation implements Combiner {
    private final RowWriter both = new RowWriter();
    private final Row array = new Row();

    @Override
    public Value combine(Value earlier, Value later) {
      return earlier.setRow(
          both.start(0).addAll(earlier.getRow(array)).addAll(later.getRow(array)).finish());
    }
  }
}
