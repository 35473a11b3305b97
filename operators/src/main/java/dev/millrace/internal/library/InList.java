package dev.millrace.internal.library;

import static java.util.Objects.requireNonNull;

import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.ShortCircuit;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Canonicalizer;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.state.KeyGroups;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** IN. Its constants go in a hash table, so that a long list costs no more than a short one. */
public final class InList {
  private final Canonicalizer canonicalizer;
  private final @Nullable Value[] table;

  /** The table for one call of {@link #contains}. */
  public InList(CallSite site) {
    canonicalizer = new Canonicalizer(site.argumentType(0));
    Row constants = ((Literal) site.arguments().get(1)).row().getRow(0, new Row());
    table = new Value[4 * Integer.highestOneBit(constants.size())];
    Value member = new Value();
    for (int i = 0; i < constants.size(); i++) {
      Value constant = canonicalizer.apply(requireNonNull(constants.get(i, member)));
      table[slotOf(constant)] =
          constant.isFixed()
              ? new Value().set(constant)
              : new Value().setBytes(Bytes.of(constant.getBytes().toArray()));
    }
  }

  @SqlFunction(
      name = "in",
      summary =
          "Whether the value equals one in the list; NULL if it does not and the list holds a NULL.",
      example = "2 IN (1, 2, 3)",
      result = "true")
  public static Expr in(Expressions sql, @Sql(atLeast = 1) List<Expr> arguments) {
    DataType first = arguments.get(0).type();
    List<Expr> operands =
        arguments.stream()
                .allMatch(argument -> Comparisons.haveSameStructure(first, argument.type()))
            ? arguments
            : sql.unify("in", arguments);
    Expr value = operands.get(0);
    TypeErrors.requireOrderable("in", value.type());
    RowWriter constants = new RowWriter().start(0);
    List<Expr> tests = new ArrayList<>();
    boolean hasNull = false;
    for (Expr candidate : operands.subList(1, operands.size())) {
      Literal constant = constantOf(sql, candidate);
      if (constant == null) {
        tests.add(sql.call("=", value, candidate));
      } else if (constant.isNull()) {
        hasNull = true;
      } else {
        constants.copy(constants.add(), constant.row(), 0);
      }
    }
    if (constants.size() > 0) {
      Literal list =
          new Literal(
              new RowWriter().start(1).setRow(0, constants.finish()).finish(),
              new ArrayType(value.type()));
      tests.add(0, sql.invoke("in", InList.class, "contains", AtomicType.BOOLEAN, value, list));
    }
    if (hasNull) {
      tests.add(Literal.of(null, AtomicType.BOOLEAN));
    }
    return tests.isEmpty()
        ? Literal.of(false, AtomicType.BOOLEAN)
        : ShortCircuit.of(ShortCircuit.Kind.OR, tests);
  }

  /**
   * {@code constants} is an argument so that it is part of the call; the table was made from it.
   */
  public static boolean contains(Value value, Row constants, @Scratch InList list) {
    return list.table[list.slotOf(list.canonicalizer.apply(value))] != null;
  }

  private static @Nullable Literal constantOf(Expressions sql, Expr candidate) {
    try {
      return sql.fold(candidate).orElse(null);
    } catch (MillraceException e) {
      return null; // It fails again, for a row that reaches it.
    }
  }

  /** Where the canonical value is, or the free slot where it would go. */
  private int slotOf(Value value) {
    long hash = value.isFixed() ? value.getLong() : KeyGroups.hash(value.getBytes());
    int mask = table.length - 1;
    int slot = (int) ((hash * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
    while (true) {
      Value held = table[slot];
      if (held == null || isSame(held, value)) {
        return slot;
      }
      slot = (slot + 1) & mask;
    }
  }

  private static boolean isSame(Value left, Value right) {
    return left.isFixed() == right.isFixed()
        && (left.isFixed()
            ? left.getLong() == right.getLong()
            : left.getBytes().contentEquals(right.getBytes()));
  }
}
