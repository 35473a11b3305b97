package dev.millrace.internal.logical;

import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.join.TimeBounds;
import dev.millrace.internal.time.Micros;
import dev.millrace.internal.types.IntervalType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The event-time column of each side of a join, and the bounds that its condition puts on them.
 *
 * @param leftColumn a TIMESTAMP or a window
 * @param rightColumn counted from the first right column
 */
public record JoinTimes(int leftColumn, int rightColumn, TimeBounds bounds) {
  /** Empty if the condition bounds no pair of event times. */
  public static Optional<JoinTimes> of(
      StreamJoin join, Set<Integer> leftTimes, Set<Integer> rightTimes) {
    int leftWidth = join.left().schema().size();
    JoinCondition condition = JoinCondition.of(join.condition(), leftWidth);
    List<JoinTimes> found = new ArrayList<>();
    for (int left : new TreeSet<>(leftTimes)) {
      for (int right : new TreeSet<>(rightTimes)) {
        TimeBounds bounds = TimeBounds.NONE;
        for (JoinCondition.Key key : condition.keys()) {
          bounds =
              bounds.and(
                  compare(
                      "=",
                      key.left(),
                      Columns.shift(key.right(), leftWidth),
                      left,
                      leftWidth + right));
        }
        for (Expr part : condition.rest()) {
          if (part instanceof Call call && call.arguments().size() == 2) {
            bounds =
                bounds.and(
                    compare(
                        call.name(),
                        call.arguments().get(0),
                        call.arguments().get(1),
                        left,
                        leftWidth + right));
          }
        }
        found.add(new JoinTimes(left, right, bounds));
      }
    }
    return found.stream()
        .filter(times -> !times.bounds.equals(TimeBounds.NONE))
        .min(Comparator.comparing(times -> !times.bounds.freesBoth()));
  }

  private static TimeBounds compare(String operator, Expr first, Expr second, int left, int right) {
    Sum minuend = Sum.of(first, left, right);
    Sum subtrahend = Sum.of(second, left, right);
    if (minuend == null
        || subtrahend == null
        || !List.of("=", "<", "<=", ">", ">=").contains(operator)) {
      return TimeBounds.NONE;
    }
    Sum difference = minuend.plus(subtrahend.negated());
    if (Math.abs(difference.rights) != 1 || difference.lefts != -difference.rights) {
      return TimeBounds.NONE;
    }
    // Now the comparison is of `right - left + constant` with zero, or the mirror of that.
    boolean mirrored = difference.rights < 0;
    Sum gap = mirrored ? difference.negated() : difference;
    boolean hasLeast = operator.equals("=") || operator.startsWith(mirrored ? "<" : ">");
    boolean hasMost = operator.equals("=") || !hasLeast;
    return new TimeBounds(
        hasLeast ? -gap.most : -TimeBounds.FAR, hasMost ? -gap.least : TimeBounds.FAR);
  }

  /** So many left times and right times, plus microseconds from {@code least} to {@code most}. */
  private record Sum(int lefts, int rights, long least, long most) {
    /** Clock changes make a day on the wall longer or shorter, nowhere by more than this. */
    private static final long CLOCK_CHANGE = 2 * Micros.PER_HOUR;

    static @Nullable Sum of(Expr value, int left, int right) {
      if (value instanceof ColumnRef column
          && (column.index() == left || column.index() == right)) {
        return new Sum(column.index() == left ? 1 : 0, column.index() == right ? 1 : 0, 0, 0);
      }
      if (value instanceof Literal literal
          && !literal.isNull()
          && literal.type() instanceof IntervalType type) {
        long length = literal.row().getLong(0);
        if (type.isYearMonth()) {
          long days = Math.max(-100_000, Math.min(100_000, length)) * Micros.PER_DAY;
          return new Sum(0, 0, Math.min(28 * days, 31 * days), Math.max(28 * days, 31 * days))
              .widened(3 * Micros.PER_DAY);
        }
        return new Sum(0, 0, TimeBounds.clamp(length), TimeBounds.clamp(length));
      }
      return value instanceof Call call
              && call.arguments().size() == 2
              && (call.name().equals("+") || call.name().equals("-"))
          ? of(call, left, right)
          : null;
    }

    private static @Nullable Sum of(Call call, int left, int right) {
      Sum first = of(call.arguments().get(0), left, right);
      Sum second = of(call.arguments().get(1), left, right);
      if (first == null || second == null) {
        return null;
      }
      Sum sum = first.plus(call.name().equals("+") ? second : second.negated());
      boolean byTheWall =
          second.lefts != 0 || second.rights != 0 || Math.abs(second.most) >= Micros.PER_DAY;
      return byTheWall && !call.zone().getRules().isFixedOffset() ? sum.widened(CLOCK_CHANGE) : sum;
    }

    Sum plus(Sum other) {
      return new Sum(
          lefts + other.lefts,
          rights + other.rights,
          TimeBounds.clamp(least + other.least),
          TimeBounds.clamp(most + other.most));
    }

    Sum negated() {
      return new Sum(-lefts, -rights, -most, -least);
    }

    Sum widened(long micros) {
      return plus(new Sum(0, 0, -micros, micros));
    }
  }
}
