package dev.millrace.internal.planner;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.IsNull;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What the program after a generator reads of the columns before it. Only those values are repeated
 * for each generated row. Of a struct they are the fields that are read, so that JSON fields which
 * nothing reads are still never converted.
 */
final class CarriedValues {
  private final int width;
  private final StructType generated;
  private final Map<Expr, Integer> positions = new LinkedHashMap<>();
  private final Program program;

  /** Stands for a value of the earlier columns while the longest paths into them are found. */
  private record Carried(Expr path) implements Expr {
    @Override
    public DataType type() {
      return path.type();
    }

    @Override
    public List<Expr> children() {
      return List.of();
    }

    @Override
    public Expr withChildren(List<Expr> children) {
      return this;
    }
  }

  /** The input of {@code after} is the earlier columns, then the generated ones. */
  CarriedValues(Program after, StructType generated) {
    this.generated = generated;
    width = after.input().size() - generated.size();
    List<Expr> definitions = marked(after.definitions());
    List<Expr> filters = marked(after.filters());
    List<Expr> outputs = marked(after.outputs());
    List<StructType.Field> input = new ArrayList<>(generated.fields());
    values().forEach(value -> input.add(new StructType.Field("carried", value.type())));
    program =
        new Program(
            new StructType(input),
            renumbered(definitions),
            renumbered(filters),
            renumbered(outputs));
  }

  /** As expressions of the earlier columns. */
  List<Expr> values() {
    return List.copyOf(positions.keySet());
  }

  /** The same program over the generated columns, followed by the {@link #values}. */
  Program program() {
    return program;
  }

  private List<Expr> marked(List<Expr> expressions) {
    List<Expr> marked =
        expressions.stream().map(expression -> expression.rewrite(this::mark)).toList();
    for (Expr expression : marked) {
      expression.walk(
          node -> {
            if (node instanceof Carried carried) {
              positions.putIfAbsent(carried.path(), positions.size());
            }
          });
    }
    return marked;
  }

  private Expr mark(Expr node) {
    if (node instanceof ColumnRef column && column.index() < width) {
      return new Carried(node);
    }
    if ((node instanceof GetField || node instanceof IsNull)
        && node.children().get(0) instanceof Carried base) {
      return new Carried(node.withChildren(List.of(base.path())));
    }
    return node;
  }

  private List<Expr> renumbered(List<Expr> expressions) {
    return expressions.stream().map(expression -> expression.rewrite(this::renumber)).toList();
  }

  private Expr renumber(Expr node) {
    if (node instanceof Carried carried) {
      return new ColumnRef(
          generated.size() + requireNonNull(positions.get(carried.path())), node.type());
    }
    if (node instanceof ColumnRef column) {
      int index = column.index() - width;
      return new ColumnRef(
          index < generated.size() ? index : index + positions.size(), node.type());
    }
    return node;
  }
}
