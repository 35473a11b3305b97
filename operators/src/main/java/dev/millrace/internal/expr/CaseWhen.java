package dev.millrace.internal.expr;

import dev.millrace.internal.types.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The value of the first branch whose condition is true. All values have one type. */
public final class CaseWhen extends Composite {
  private final List<Expr> conditions;
  private final List<Expr> values;
  private final Expr otherwise;

  public CaseWhen(List<Expr> conditions, List<Expr> values, Expr otherwise) {
    this.conditions = List.copyOf(conditions);
    this.values = List.copyOf(values);
    this.otherwise = otherwise;
  }

  public List<Expr> conditions() {
    return conditions;
  }

  public List<Expr> values() {
    return values;
  }

  public Expr otherwise() {
    return otherwise;
  }

  @Override
  public DataType type() {
    return otherwise.type();
  }

  @Override
  public List<Expr> children() {
    List<Expr> children = new ArrayList<>(conditions);
    children.addAll(values);
    children.add(otherwise);
    return children;
  }

  @Override
  public Expr withChildren(List<Expr> children) {
    int count = conditions.size();
    return new CaseWhen(
        List.copyOf(children.subList(0, count)),
        List.copyOf(children.subList(count, 2 * count)),
        children.get(2 * count));
  }

  @Override
  List<Object> attributes() {
    return List.of();
  }

  @Override
  String spell() {
    return IntStream.range(0, conditions.size())
        .mapToObj(i -> " WHEN " + conditions.get(i) + " THEN " + values.get(i))
        .collect(Collectors.joining("", "CASE", " ELSE " + otherwise + " END"));
  }
}
