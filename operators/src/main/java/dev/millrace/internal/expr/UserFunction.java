package dev.millrace.internal.expr;

import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.time.ZoneId;
import java.util.List;

/** A function that the user registered, in any language. Each task opens it once. */
public interface UserFunction {
  String name();

  DataType returnType();

  boolean deterministic();

  /** Whether a call costs so much that rows should be gathered for it. */
  boolean batched();

  /** The types that arguments of the given types are cast to. It refuses a wrong number. */
  List<DataType> parameterTypes(List<DataType> given);

  /** Throws {@link FatalFault} if the user's code cannot be started. */
  Instance open();

  /** The function as one task holds it. */
  interface Instance extends AutoCloseable {
    /** For one place in the query. */
    Caller bind(StructType parameters, ZoneId zone);

    @Override
    void close();
  }

  /** Calls the function with arguments of known types. */
  interface Caller {
    /** One field for each row of arguments in the range, valid until the next call. */
    Row call(Row[] arguments, int from, int to);
  }
}
