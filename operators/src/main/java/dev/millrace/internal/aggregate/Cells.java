package dev.millrace.internal.aggregate;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.bytes.BytesBuilder;
import dev.millrace.internal.checkpoint.StateRewriter;
import dev.millrace.internal.operator.Counter;
import dev.millrace.internal.operator.Metric;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.row.FieldMover;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.state.StateTable;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The stored aggregates of groups of rows. A cell is one such group, under any bytes that name it:
 * a key, or a key with its window, pane or session.
 *
 * <p>An input row ends in a field for each part; fields before those are ignored. A result has only
 * the parts, and holds until the next call. A {@link MillraceException} leaves the cell as it was.
 * Only a gathered result may be merged again: the others leave out the members of DISTINCT.
 */
public final class Cells {
  private static final String RESULTS = "results";
  private static final String ELEMENTS = "elements";
  private final StateTable results;
  private final PartialResults partials;
  private final @Nullable GrowingParts growing;
  private final Counter updates;
  private final Counter removals;
  private final Row stored = new Row();
  private final BytesBuilder gathered = new BytesBuilder();
  private final Row gatheredRow = new Row();
  private boolean wasNew;

  public Cells(List<Part> parts, OperatorContext context) {
    this(parts, context, context.state().table(RESULTS));
  }

  private Cells(List<Part> parts, OperatorContext context, StateTable results) {
    this.results = results;
    this.partials = new PartialResults(parts);
    this.growing =
        parts.stream().anyMatch(part -> part.store() != null)
            ? new GrowingParts(parts, context.state().table(ELEMENTS))
            : null;
    this.updates = context.counter(Metric.STATE_ROWS_UPDATED);
    this.removals = context.counter(Metric.STATE_ROWS_REMOVED);
  }

  /** Cells that are stored together if their names differ only in the last byte. */
  public static Cells packed(List<Part> parts, OperatorContext context) {
    return new Cells(parts, context, new PackedTable(context.state().table(RESULTS)));
  }

  /** The {@link StateRewriter} of an operator whose aggregates are all in cells. */
  public static StateRewriter rewriter() {
    return rewriter(move -> (cell, parts, into) -> into.accept(cell, move.apply(parts)));
  }

  /** The same for {@link #packed} cells. */
  public static StateRewriter packedRewriter() {
    return rewriter(PackedTable::rewrite);
  }

  private static StateRewriter rewriter(
      Function<UnaryOperator<Bytes>, StateRewriter.Rewrite> ofResults) {
    return (group, origins) -> {
      FieldMover mover = new FieldMover(origins);
      return Map.of(
          RESULTS,
          ofResults.apply(parts -> mover.move(parts).bytes()),
          ELEMENTS,
          Shelf.rewrite(origins));
    };
  }

  long size() {
    return results.size();
  }

  /** See {@link StateTable#expect}. */
  void expect(int keyGroup, Bytes cell) {
    results.expect(keyGroup, cell);
  }

  void prefetch() {
    results.prefetch();
  }

  public boolean contains(int keyGroup, Bytes cell) {
    return results.get(keyGroup, cell) != null;
  }

  /** Adds a row whose result is not needed yet, and tells whether the cell is new. */
  public boolean add(int keyGroup, Bytes cell, Row row) {
    Bytes before = open(keyGroup, cell);
    store(keyGroup, cell, before, row);
    return before == null;
  }

  /** Adds a row, and gives the cell's result; null if the row changed nothing. */
  public @Nullable Row update(int keyGroup, Bytes cell, Row row) {
    Bytes before = open(keyGroup, cell);
    wasNew = before == null;
    Row after = store(keyGroup, cell, before, row);
    return after == null || growing == null ? after : growing.read(after.bytes(), false);
  }

  /** Whether the last {@link #update} made its cell. */
  public boolean wasNew() {
    return wasNew;
  }

  /** Null if there is no such cell. */
  public @Nullable Row result(int keyGroup, Bytes cell) {
    startGathering();
    Bytes parts = open(keyGroup, cell);
    if (parts != null) {
      gathered.append(read(parts, false).bytes());
    }
    return gathered();
  }

  /** Begins the result of several cells together. */
  public void startGathering() {
    gathered.clear();
  }

  /** Takes in a cell, if it exists, whose rows are later than those gathered so far. */
  public void gather(int keyGroup, Bytes cell) {
    Bytes parts = open(keyGroup, cell);
    if (parts != null) {
      Row merged = partials.merge(gathered(), read(parts, true));
      gathered.clear().append(merged.bytes());
    }
  }

  /** Null if none of the cells existed. */
  public @Nullable Row gathered() {
    return gathered.length() == 0 ? null : gatheredRow.wrap(gathered.view());
  }

  /** Moves the rows of a later cell into an earlier one. */
  public void merge(int keyGroup, Bytes earlier, Bytes later) {
    startGathering();
    gather(keyGroup, later);
    Row moved = gathered();
    if (moved != null) {
      add(keyGroup, earlier, moved);
      remove(keyGroup, later);
    }
  }

  public void remove(int keyGroup, Bytes cell) {
    Bytes parts = open(keyGroup, cell);
    if (parts != null) {
      if (growing != null) {
        growing.remove(parts);
      }
      results.remove(keyGroup, cell);
      removals.increment();
    }
  }

  private @Nullable Bytes open(int keyGroup, Bytes cell) {
    Bytes parts = results.get(keyGroup, cell);
    return growing == null ? parts : growing.open(keyGroup, cell, parts);
  }

  private Row read(Bytes parts, boolean forMerging) {
    return growing == null ? stored.wrap(parts) : growing.read(parts, forMerging);
  }

  private @Nullable Row store(int keyGroup, Bytes cell, @Nullable Bytes before, Row row) {
    Row earlier = before == null ? null : stored.wrap(before);
    if (earlier != null && growing == null) {
      PartialResults.Slots slots = partials.mergeSlots(earlier, row);
      if (slots == PartialResults.Slots.SAME) {
        return null;
      }
      if (slots == PartialResults.Slots.CHANGED && results.tryEdit()) {
        partials.overwrite(earlier);
        updates.increment();
        return earlier;
      }
    }
    Row after = growing == null ? partials.merge(earlier, row) : growing.add(earlier, row);
    if (before != null && before.contentEquals(after.bytes())) {
      return null;
    }
    results.put(keyGroup, cell, after.bytes());
    updates.increment();
    return after;
  }
}
