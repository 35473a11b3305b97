package dev.millrace.internal.expr;

import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** One call of a {@link UserFunction} in generated code. Its arguments travel as one struct. */
public final class UserCall {
  private final UserFunction.Caller caller;
  private final Row[] single = new Row[1];
  private final Value result = new Value();

  public UserCall(UserFunction.Caller caller) {
    this.caller = caller;
  }

  public static @Nullable Value call(Row arguments, UserCall call) {
    call.single[0] = arguments;
    return call.caller.call(call.single, 0, 1).get(0, call.result);
  }
}
