package dev.millrace.internal.stateless;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.FatalFault;
import dev.millrace.internal.expr.UserFunction;
import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Origin;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Calls a user's function on the rows that are ready, and never waits for more. An input row is the
 * struct of arguments and then other values; in the output, the result replaces that struct.
 */
public final class BatchedCall implements OperatorFactory {
  /** Rows that hold more than this are sent at once, whatever their number. */
  private static final int MAX_BATCH_BYTES = 16 << 20;

  private final Call call;

  public BatchedCall(Call call) {
    this.call = call;
  }

  @Override
  public Operator create(OperatorContext context, Output output) {
    return new Batcher(context, context.userFunctions().bind(call), output);
  }

  @Override
  public String describe() {
    return "Call " + call.name() + " in batches";
  }

  /** A row that waits for its batch. */
  private static final class Waiting {
    final Row row = new Row();
    final Origin origin = new Origin();
    int start;
    int length;
  }

  private static final class Batcher implements Operator {
    private final OperatorContext context;
    private final UserFunction.Caller caller;
    private final Output output;
    private final int maxRows;
    private final BytesBuilder held = new BytesBuilder();
    private final List<Waiting> waiting = new ArrayList<>();
    private final Origin current = new Origin();
    private final RowWriter writer = new RowWriter();
    private Row[] arguments = new Row[0];
    private int count;

    Batcher(OperatorContext context, UserFunction.Caller caller, Output output) {
      this.context = context;
      this.caller = caller;
      this.output = output;
      this.maxRows = context.maxBatchRows();
    }

    @Override
    public void onRow(int input, Row row) {
      if (count == waiting.size()) {
        grow();
      }
      Waiting slot = waiting.get(count++);
      slot.start = held.length();
      slot.length = held.append(row.bytes()).length() - slot.start;
      slot.origin.copy(context.origin());
      if (count >= maxRows || held.length() >= MAX_BATCH_BYTES) {
        flush();
      }
    }

    @Override
    public boolean holdsRows() {
      return count > 0;
    }

    private void grow() {
      arguments = Arrays.copyOf(arguments, 2 * count + 1);
      for (int i = count; i < arguments.length; i++) {
        arguments[i] = new Row();
        waiting.add(new Waiting());
      }
    }

    @Override
    public void flush() {
      int rows = count;
      if (rows == 0) {
        return;
      }
      count = 0;
      for (int i = 0; i < rows; i++) {
        Waiting slot = waiting.get(i);
        slot.row.wrap(held.array(), slot.start, slot.length).getRow(0, arguments[i]);
      }
      current.copy(context.origin());
      answer(0, rows);
      context.origin().copy(current);
      held.clear();
    }

    /** A batch that fails is halved until the rows at fault stand alone. */
    private void answer(int from, int to) {
      Row results;
      try {
        results = caller.call(arguments, from, to);
      } catch (FatalFault fault) {
        context.origin().clear();
        throw fault;
      } catch (MillraceException fault) {
        if (to - from > 1) {
          int middle = (from + to) >>> 1;
          answer(from, middle);
          answer(middle, to);
          return;
        }
        context.origin().resume(waiting.get(from).origin, current);
        if (context.deadLetter(fault)) {
          return;
        }
        throw fault;
      }
      for (int i = from; i < to; i++) {
        Waiting slot = waiting.get(i);
        writer.start(slot.row.size()).copy(0, results, i - from);
        for (int field = 1; field < slot.row.size(); field++) {
          writer.copy(field, slot.row, field);
        }
        context.origin().resume(slot.origin, current);
        output.emit(writer.finish());
      }
    }
  }
}
