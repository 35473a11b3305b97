package dev.millrace.internal.library;

import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Lambda;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.Sql;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.DataType;
import org.jspecify.annotations.Nullable;

/** Functions that apply a lambda to the elements of arrays. */
public final class ArrayLambdas {
  private ArrayLambdas() {}

  @SqlFunction(
      name = "transform",
      summary = "The lambda's result for each element. A second parameter is the index, from 0.",
      example = "transform(array(10, 20), (x, i) -> x + i)",
      result = "[10, 21]")
  @Sql("array<U>")
  public static Row transform(
      @Sql("array<T>") Row array,
      @Sql("(T, int?) -> U") Lambda function,
      @Scratch Value element,
      @Scratch Value index,
      @Scratch RowWriter out) {
    out.start(array.size());
    for (int i = 0; i < array.size(); i++) {
      out.set(i, function.apply(array.get(i, element), index.setInt(i)));
    }
    return out.finish();
  }

  @SqlFunction(
      name = "filter",
      summary =
          "The elements for which the lambda is true. A second parameter is the index, from 0.",
      example = "filter(array(1, 2, 3), x -> x > 1)",
      result = "[2, 3]")
  @Sql("#0")
  public static Row filter(
      @Sql("array<T>") Row array,
      @Sql("(T, int?) -> boolean") Lambda condition,
      @Scratch Value element,
      @Scratch Value index,
      @Scratch RowWriter out) {
    out.start(0);
    for (int i = 0; i < array.size(); i++) {
      Value keep = condition.apply(array.get(i, element), index.setInt(i));
      if (keep != null && keep.getBoolean()) {
        out.copy(out.add(), array, i);
      }
    }
    return out.finish();
  }

  @SqlFunction(
      name = "exists",
      summary =
          "Whether the lambda is true for some element; NULL if it is not, but is NULL for one.",
      example = "exists(array(1, 2), x -> x > 1)",
      result = "true")
  @Sql("boolean")
  public static @Nullable Value exists(
      @Sql("array<T>") Row array, @Sql("(T) -> boolean") Lambda condition, @Scratch Value out) {
    return decide(array, condition, true, out);
  }

  @SqlFunction(
      name = "forall",
      summary =
          "Whether the lambda is true for every element; NULL if it is never false, but is NULL for one.",
      example = "forall(array(1, 2), x -> x > 1)",
      result = "false")
  @Sql("boolean")
  public static @Nullable Value forAll(
      @Sql("array<T>") Row array, @Sql("(T) -> boolean") Lambda condition, @Scratch Value out) {
    return decide(array, condition, false, out);
  }

  private static @Nullable Value decide(Row array, Lambda condition, boolean decisive, Value out) {
    boolean unknown = false;
    for (int i = 0; i < array.size(); i++) {
      Value answer = condition.apply(array.get(i, out));
      if (answer == null) {
        unknown = true;
      } else if (answer.getBoolean() == decisive) {
        return out.setBoolean(decisive);
      }
    }
    return unknown ? null : out.setBoolean(!decisive);
  }

  @SqlFunction(
      name = "zip_with",
      summary =
          "The lambda's result for the elements at each position of two arrays; the shorter is padded with NULL.",
      example = "zip_with(array(1, 2), array(10, 20), (a, b) -> a + b)",
      result = "[11, 22]")
  @Sql("array<R>")
  public static Row zipWith(
      @Sql("array<T>") Row left,
      @Sql("array<U>") Row right,
      @Sql("(T, U) -> R") Lambda function,
      @Scratch Value first,
      @Scratch Value second,
      @Scratch RowWriter out) {
    out.start(Math.max(left.size(), right.size()));
    for (int i = 0; i < out.size(); i++) {
      out.set(
          i, function.apply(ArrayLookups.get(left, i, first), ArrayLookups.get(right, i, second)));
    }
    return out.finish();
  }

  /** Scratch that keeps a lambda's result while the lambda runs again. */
  public static final class Accumulator {
    private final BytesBuilder[] buffers = {new BytesBuilder(), new BytesBuilder()};
    private final Value kept = new Value();
    private int turn;

    /** The buffers take turns, because the value may view the one before it. */
    @Nullable Value keep(@Nullable Value value) {
      if (value == null) {
        return null;
      }
      turn ^= 1;
      return value.isFixed()
          ? kept.set(value)
          : kept.setBytes(buffers[turn].clear().append(value.getBytes()).view());
    }
  }

  @SqlFunction(
      name = "aggregate",
      aliases = "reduce",
      resultType = "foldedType",
      summary =
          "Folds the elements into a start value with a lambda that keeps its type. A second lambda may finish the result.",
      example = "aggregate(array(1, 2, 3), 0, (sum, x) -> sum + x, sum -> sum * 10)",
      result = "60")
  public static @Nullable Value fold(
      @Sql("array<T>") Row array,
      @Sql("A") @Nullable Value start,
      @Sql("(A, T) -> M") Lambda merge,
      @Scratch Value element,
      @Scratch Accumulator accumulator) {
    Value total = start;
    for (int i = 0; i < array.size(); i++) {
      total = accumulator.keep(merge.apply(total, array.get(i, element)));
    }
    return total;
  }

  @SqlFunction(name = "aggregate", aliases = "reduce", resultType = "foldedType")
  public static @Nullable Value foldAndFinish(
      @Sql("array<T>") Row array,
      @Sql("A") @Nullable Value start,
      @Sql("(A, T) -> M") Lambda merge,
      @Sql("(A) -> R") Lambda finish,
      @Scratch Value element,
      @Scratch Accumulator accumulator) {
    return finish.apply(fold(array, start, merge, element, accumulator));
  }

  public static DataType foldedType(CallSite site) {
    DataType start = site.argumentType(1);
    DataType merged = site.argumentType(2);
    if (merged != VOID && !Comparisons.haveSameStructure(start, merged)) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
          "The lambda of `aggregate` must give the type of the start value, %s, but it gives %s. Cast one to the type of the other."
              .formatted(start.sql(), merged.sql()));
    }
    return site.arguments().size() == 3 ? start : site.argumentType(3);
  }
}
