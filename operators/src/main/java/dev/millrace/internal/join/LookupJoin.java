package dev.millrace.internal.join;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.stateless.Compute;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row with the rows of a table. A pair is some of the stream's columns, then the
 * table's; a semi or anti join gives the stream's rows as they are.
 */
public final class LookupJoin implements Operator {
  /**
   * @param type with the stream as the left side
   * @param key gives a row's key, and drops a row that can match nothing
   * @param condition drops the pairs that have equal keys and still do not match
   * @param carried the columns of a row that its pairs have
   */
  public record Spec(
      JoinType type,
      Compute key,
      Optional<Compute> condition,
      List<Integer> carried,
      int tableWidth) {}

  /** One task's hold on a table, which may be replaced between two rows. */
  public interface Lease {
    TableIndex current();

    default void release() {}
  }

  private final RowFunction keyOf;
  private final @Nullable RowFunction condition;
  private final boolean writesPairs;
  private final boolean writesMatches;
  private final boolean writesMisses;
  private final int[] carried;
  private final int tableWidth;
  private final Lease table;
  private final OperatorContext context;
  private final Output output;
  private final TableIndex.Cursor cursor = new TableIndex.Cursor();
  private final Bytes key = new Bytes();
  private final RowWriter pair = new RowWriter();

  public LookupJoin(Spec spec, Supplier<Lease> tables, OperatorContext context, Output output) {
    keyOf = spec.key().newFunction(context);
    condition = spec.condition().map(test -> test.newFunction(context)).orElse(null);
    writesPairs = spec.type().hasRightColumns();
    writesMatches = spec.type() == JoinType.LEFT_SEMI;
    writesMisses = spec.type().keepsMisses(0);
    carried = spec.carried().stream().mapToInt(Integer::intValue).toArray();
    tableWidth = spec.tableWidth();
    this.context = context;
    this.output = output;
    // Last, so that nothing can fail while the lease has no one to release it.
    table = tables.get();
  }

  @Override
  public void onRow(int input, Row row) {
    TableIndex index = table.current();
    boolean matched = false;
    Row match;
    try {
      match = seek(index, row) ? nextMatch(index, row) : null;
    } catch (RuntimeException fault) {
      deadLetter(fault);
      return;
    }
    while (match != null) {
      matched = true;
      if (!writesPairs) {
        break;
      }
      output.emit(match);
      try {
        match = nextMatch(index, row);
      } catch (RuntimeException fault) {
        deadLetter(fault);
        return;
      }
    }
    if (matched ? writesMatches : writesMisses) {
      output.emit(writesPairs ? startPair(row).finish() : row);
    }
  }

  @Override
  public void close() {
    table.release();
  }

  private boolean seek(TableIndex index, Row row) {
    Row keyed = keyOf.apply(row);
    if (keyed != null) {
      cursor.seek(index, keyed.getBytes(0, key));
    }
    return keyed != null;
  }

  private @Nullable Row nextMatch(TableIndex index, Row row) {
    for (Row values = cursor.next(index); values != null; values = cursor.next(index)) {
      if (condition == null && !writesPairs) {
        return row;
      }
      startPair(row);
      for (int i = 0; i < tableWidth; i++) {
        pair.copy(carried.length + i, values, i);
      }
      Row both = pair.finish();
      if (condition == null || condition.apply(both) != null) {
        return both;
      }
    }
    return null;
  }

  /** The table's columns are left NULL. */
  private RowWriter startPair(Row row) {
    pair.start(carried.length + tableWidth);
    for (int i = 0; i < carried.length; i++) {
      pair.copy(i, row, carried[i]);
    }
    return pair;
  }

  private void deadLetter(RuntimeException fault) {
    if (!context.deadLetter(fault)) {
      throw fault;
    }
  }
}
