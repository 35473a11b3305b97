package dev.millrace.internal.logical;

import dev.millrace.internal.types.StructType;

/** A relation whose first columns are a key, and whose others are the row that users' code sees. */
public record KeyedRows(LogicalPlan plan, int keyCount) {
  public StructType key() {
    return new StructType(plan.schema().fields().subList(0, keyCount));
  }

  public StructType row() {
    return new StructType(plan.schema().fields().subList(keyCount, plan.schema().size()));
  }
}
