package dev.millrace.internal.aggregate;

import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.stream.IntStream;

/** Builds and reads the structs and arrays that parts are made of. Fields are known by position. */
final class Structs {
  private Structs() {}

  static Expr of(Expr... fields) {
    return of(List.of(fields));
  }

  static Expr of(List<Expr> fields) {
    return new MakeRow(
        fields,
        StructType.of(
            IntStream.range(0, fields.size()).mapToObj(Structs::name).toList(),
            fields.stream().map(Expr::type).toList()));
  }

  static Expr arrayOf(Expr element) {
    return new MakeRow(List.of(element), new ArrayType(element.type()));
  }

  /** Of a struct, or of each struct of an array. */
  static Expr field(Expressions sql, Expr base, int position) {
    return sql.field(base, name(position));
  }

  private static String name(int position) {
    return "_" + position;
  }
}
