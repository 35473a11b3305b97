package dev.millrace.internal.collection;

import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.function.TypeErrors;
import dev.millrace.internal.row.Canonicalizer;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;

/** Scratch for the set operations of one call. Results keep the order of first appearance. */
public final class ArraySets {
  private final Duplicates duplicates;
  private final Canonicalizer canonicalizer;
  private final RowWriter joined = new RowWriter();
  private final RowWriter out = new RowWriter();
  private final Value element = new Value();

  public ArraySets(CallSite site) {
    canonicalizer =
        new Canonicalizer(TypeErrors.requireOrderable(site.name(), site.elementType(0)));
    duplicates = new Duplicates(site.argumentType(0));
  }

  public Row distinct(Row array) {
    duplicates.find(array);
    out.start(0);
    for (int i = 0; i < array.size(); i++) {
      addIfFirst(array, i);
    }
    return out.finish();
  }

  public Row union(Row left, Row right) {
    return distinct(join(left, right));
  }

  /** The distinct elements of the left array that the right one has, or that it lacks. */
  public Row select(Row left, Row right, boolean shared) {
    duplicates.find(join(left, right));
    out.start(0);
    for (int i = 0; i < left.size(); i++) {
      if ((duplicates.last(i) >= left.size()) == shared) {
        addIfFirst(left, i);
      }
    }
    return out.finish();
  }

  /** Whether the arrays share an element other than NULL. */
  public boolean overlap(Row left, Row right) {
    duplicates.find(join(left, right));
    for (int i = 0; i < left.size(); i++) {
      if (!left.isNull(i) && duplicates.last(i) >= left.size()) {
        return true;
      }
    }
    return false;
  }

  private Row join(Row left, Row right) {
    return joined.start(0).addAll(left).addAll(right).finish();
  }

  private void addIfFirst(Row array, int position) {
    if (duplicates.first(position) == position) {
      Value value = array.get(position, element);
      out.set(out.add(), value == null ? null : canonicalizer.apply(value));
    }
  }
}
