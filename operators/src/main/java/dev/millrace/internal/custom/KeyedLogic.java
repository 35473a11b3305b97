package dev.millrace.internal.custom;

import dev.millrace.internal.row.Row;
import java.util.Iterator;
import java.util.List;

/**
 * Users' code behind a {@link KeyedProcess}. Each call is made with its key selected, and the rows
 * that it returns are read before the next. A returned row is valid until the one after it.
 */
public interface KeyedLogic extends AutoCloseable {
  /** What the operator lends to the logic. */
  interface Host {
    Variables variables();

    KeyTimers timers();

    long nowMicros();

    long watermarkMicros();
  }

  Iterator<Row> onRow(Row key, Row row);

  Iterator<Row> onTimer(Row key, long timerMillis);

  void onInitialRow(Row key, Row row);

  /** The variables that the code has declared. */
  List<Variable> variables();

  @Override
  void close();
}
