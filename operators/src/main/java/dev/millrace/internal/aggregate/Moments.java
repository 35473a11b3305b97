package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.row.Value;
import dev.millrace.internal.types.AtomicType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Variance, covariance and what follows from them. The part is a count, the means, and sums of
 * products of distances from the means, which keep their digits where sums of squares lose them.
 */
final class Moments {
  private static final Literal ZERO = Literal.of(0.0, AtomicType.DOUBLE);
  private static final Literal ONE = Literal.of(1.0, AtomicType.DOUBLE);
  private static final int COUNT = 0;

  /** Which two variables each sum multiplies. */
  private static final List<Product> SQUARE = List.of(new Product(0, 0));

  private static final List<Product> CROSS = List.of(new Product(0, 1));
  private static final List<Product> ALL =
      List.of(new Product(0, 1), new Product(0, 0), new Product(1, 1));

  private record Product(int left, int right) {}

  private Moments() {}

  /** The variance of one argument, or the covariance of two. */
  static Decomposition variance(Arguments call, boolean sample) {
    Expressions sql = call.sql();
    return new Decomposition(
        List.of(part(call, call.has(1) ? CROSS : SQUARE)),
        parts -> {
          Expr count = Structs.field(sql, parts.get(0), COUNT);
          return divide(
              sql, sum(call, parts.get(0), 0), sample ? sql.call("-", count, ONE) : count);
        });
  }

  static Decomposition deviation(Arguments call, boolean sample) {
    Decomposition variance = variance(call, sample);
    return new Decomposition(
        variance.parts(), parts -> call.sql().call("sqrt", variance.result().apply(parts)));
  }

  static Decomposition correlation(Arguments call) {
    Expressions sql = call.sql();
    return new Decomposition(
        List.of(part(call, ALL)),
        parts -> {
          Expr part = parts.get(0);
          return divide(
              sql,
              sum(call, part, 0),
              sql.call("sqrt", sql.call("*", sum(call, part, 1), sum(call, part, 2))));
        });
  }

  private static Expr divide(Expressions sql, Expr dividend, Expr divisor) {
    return sql.call("/", dividend, sql.call("nullif", divisor, ZERO));
  }

  private static Expr sum(Arguments call, Expr part, int product) {
    return Structs.field(call.sql(), part, 1 + call.values().size() + product);
  }

  private static Part part(Arguments call, List<Product> products) {
    Expressions sql = call.sql();
    List<Expr> variables =
        IntStream.range(0, call.values().size())
            .mapToObj(i -> call.coerced(i, AtomicType.DOUBLE))
            .toList();
    // A value's distance from itself is zero, or NaN if it is not finite.
    List<Expr> distances = variables.stream().map(value -> sql.call("-", value, value)).toList();
    List<Expr> fields = new ArrayList<>(List.of(ONE));
    fields.addAll(variables);
    products.forEach(
        product ->
            fields.add(
                sql.call("*", distances.get(product.left()), distances.get(product.right()))));
    return new Part(
        Aggregates.unlessNull(sql, variables, Structs.of(fields)),
        () -> new Merger(variables.size(), products));
  }

  private static final class Merger implements Combiner {
    private final double[] shifts;
    private final Product[] products;
    private final RowWriter merged = new RowWriter();
    private final Row left = new Row();
    private final Row right = new Row();

    Merger(int variables, List<Product> products) {
      this.shifts = new double[variables];
      this.products = products.toArray(Product[]::new);
    }

    @Override
    public Value combine(Value earlier, Value later) {
      double leftCount = earlier.getRow(left).getDouble(COUNT);
      double rightCount = later.getRow(right).getDouble(COUNT);
      double count = leftCount + rightCount;
      merged.start(left.size()).setDouble(COUNT, count);
      int field = 1;
      for (int i = 0; i < shifts.length; i++, field++) {
        shifts[i] = right.getDouble(field) - left.getDouble(field);
        merged.setDouble(field, left.getDouble(field) + shifts[i] / count * rightCount);
      }
      for (Product product : products) {
        double between =
            shifts[product.left()] * (shifts[product.right()] / count) * leftCount * rightCount;
        merged.setDouble(field, left.getDouble(field) + right.getDouble(field) + between);
        field++;
      }
      return earlier.setRow(merged.finish());
    }
  }
}
