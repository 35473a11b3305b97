package dev.millrace.internal.analysis;

import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Expression;
import dev.millrace.internal.ast.Expression.Call;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.types.TypeCoercion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** VALUES: a constant array of structs, unpacked from the one row of a query with no FROM. */
final class ValuesClause {
  private ValuesClause() {}

  static Relation apply(Expressions sql, Relation oneRow, Query.Values values) {
    Scope scope =
        new Scope.OfRow(
            oneRow,
            "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
            "cannot be used in VALUES.");
    List<List<Expr>> rows = new ArrayList<>();
    for (Expression row : values.rows()) {
      List<Expression> cells =
          row instanceof Call call && call.function().equals("struct")
              ? call.arguments()
              : List.of(row);
      if (!rows.isEmpty() && cells.size() != rows.get(0).size()) {
        throw new AnalysisException(
                "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
                "This row has %d values, but the first has %d."
                    .formatted(cells.size(), rows.get(0).size()))
            .at(row.place());
      }
      rows.add(cells.stream().map(new ExpressionResolver(sql, scope)::resolve).toList());
    }
    StructType schema = schema(rows, values);
    List<Expr> structs = new ArrayList<>();
    for (List<Expr> row : rows) {
      structs.add(
          new MakeRow(
              IntStream.range(0, row.size())
                  .mapToObj(i -> sql.cast(row.get(i), schema.type(i)))
                  .toList(),
              schema));
    }
    Expr table = new MakeRow(structs, new ArrayType(schema));
    return GeneratorCalls.append(oneRow, Generator.ofStructs("VALUES", table, false), "");
  }

  private static StructType schema(List<List<Expr>> rows, Query.Values values) {
    List<StructType.Field> fields = new ArrayList<>();
    for (int i = 0; i < rows.get(0).size(); i++) {
      int column = i;
      String name = "col" + (column + 1);
      List<DataType> types = rows.stream().map(row -> row.get(column).type()).distinct().toList();
      DataType type =
          TypeCoercion.commonWithoutStrings(types)
              .orElseThrow(
                  () ->
                      new AnalysisException(
                              "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
                              "The column `%s` of VALUES mixes %s. Cast its values to one type."
                                  .formatted(
                                      name,
                                      types.stream().map(DataType::sql).collect(joining(" and "))))
                          .at(values.rows().get(0).place()));
      fields.add(new StructType.Field(name, type));
    }
    return new StructType(fields);
  }
}
