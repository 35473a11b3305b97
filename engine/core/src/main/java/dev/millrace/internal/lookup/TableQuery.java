package dev.millrace.internal.lookup;

import dev.millrace.internal.join.TableIndex;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.physical.Stage;
import java.util.List;

/**
 * A query over tables, planned as a flow is, whose last step feeds an index.
 *
 * @param name what messages call its tables
 * @param stages in which a shuffle to {@link #RESULT} stands for the index
 */
public record TableQuery(String name, List<Stage> stages, OpenTables tables) {
  public static final int RESULT = -1;

  /** A reload holds two copies, and the flow needs room too. */
  private static final int SHARE_OF_HEAP = 4;

  /** Runs the query on the calling thread for the only time, and closes its tables. */
  public void readOnce(Counter malformedRecords, Output rows) {
    try (TableRun run = new TableRun(malformedRecords, rows)) {
      run.run(stages, tables);
    } finally {
      tables.close();
    }
  }

  /** Runs the query on the calling thread. */
  public TableIndex load(Counter malformedRecords) {
    TableIndex.Builder index =
        new TableIndex.Builder(name, Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP);
    try (TableRun run = new TableRun(malformedRecords, index)) {
      run.run(stages, tables);
    }
    return index.build();
  }
}
