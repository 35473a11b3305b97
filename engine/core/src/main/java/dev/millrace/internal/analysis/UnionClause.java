package dev.millrace.internal.analysis;

import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.ast.Query;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.MakeRow;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.logical.LogicalPlan;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** UNION ALL, and a DataFrame's {@code union} and {@code unionByName}. */
final class UnionClause {
  private UnionClause() {}

  static Relation apply(Expressions sql, List<Relation> inputs, Query.Union union) {
    try {
      List<List<Item>> branches =
          union.matching() == Query.Union.Matching.BY_POSITION
              ? inputs.stream().map(Relation::items).toList()
              : byName(sql, inputs, union.matching() == Query.Union.Matching.BY_NAME_OR_NULL);
      StructType schema = schema(sql, branches);
      List<LogicalPlan> plans = new ArrayList<>();
      int depth = 0;
      for (int i = 0; i < inputs.size(); i++) {
        List<Item> items = branches.get(i);
        Relation widened =
            inputs
                .get(i)
                .project(
                    IntStream.range(0, schema.size())
                        .mapToObj(
                            column ->
                                new Item(
                                    sql.cast(items.get(column).value(), schema.type(column)),
                                    schema.name(column)))
                        .toList());
        plans.add(widened.plan());
        depth = Math.max(depth, widened.depth());
      }
      List<Label> labels =
          branches.get(0).stream()
              .map(item -> new Label(item.name(), item.label().qualifier(), new Object()))
              .toList();
      return new Relation(new LogicalPlan.Union(plans, schema), labels, depth + 1);
    } catch (AnalysisException e) {
      throw e.at(union.place());
    }
  }

  /** The first branch's names, and the type that each column's values meet in. */
  private static StructType schema(Expressions sql, List<List<Item>> branches) {
    List<Item> first = branches.get(0);
    for (int i = 1; i < branches.size(); i++) {
      if (branches.get(i).size() != first.size()) {
        throw new AnalysisException(
            "NUM_COLUMNS_MISMATCH",
            "The first input of this union has %d columns, but input %d has %d. Select the same columns in each."
                .formatted(first.size(), i + 1, branches.get(i).size()));
      }
    }
    List<StructType.Field> fields = new ArrayList<>();
    for (Item item : first) {
      int column = fields.size();
      List<DataType> types =
          branches.stream().map(items -> items.get(column).value().type()).distinct().toList();
      DataType type =
          sql.commonType(types)
              .orElseThrow(
                  () ->
                      new AnalysisException(
                          "INCOMPATIBLE_COLUMN_TYPE",
                          "Column %d of this union, `%s`, mixes %s. Cast it to one type in each input."
                              .formatted(
                                  column + 1,
                                  item.name(),
                                  types.stream().map(DataType::sql).collect(joining(" and ")))));
      fields.add(new StructType.Field(item.name(), type));
    }
    return new StructType(fields);
  }

  private static List<List<Item>> byName(Expressions sql, List<Relation> inputs, boolean fill) {
    List<StructType> schemas = inputs.stream().map(input -> input.plan().schema()).toList();
    List<String> names = mergedNames(schemas, fill);
    List<List<Item>> branches = new ArrayList<>();
    inputs.forEach(input -> branches.add(new ArrayList<>()));
    for (String name : names) {
      List<DataType> types = typesOf(name, schemas);
      for (int i = 0; i < inputs.size(); i++) {
        int at = schemas.get(i).indexOf(name);
        branches
            .get(i)
            .add(
                new Item(
                    at < 0
                        ? Literal.of(null, AtomicType.VOID)
                        : arranged(sql, inputs.get(i).item(at).value(), types, fill),
                    name));
      }
    }
    return branches;
  }

  /** A struct with its fields in the order that all its {@code peers} are given. */
  private static Expr arranged(Expressions sql, Expr value, List<DataType> peers, boolean fill) {
    if (!(value.type() instanceof StructType own)
        || peers.stream().allMatch(own::equals)
        || !peers.stream().allMatch(StructType.class::isInstance)) {
      return value;
    }
    List<StructType> structs = peers.stream().map(StructType.class::cast).toList();
    List<String> names = mergedNames(structs, fill);
    List<Expr> fields = new ArrayList<>();
    for (String name : names) {
      int at = own.indexOf(name);
      fields.add(
          at < 0
              ? Literal.of(null, AtomicType.VOID)
              : arranged(sql, new GetField(value, at), typesOf(name, structs), fill));
    }
    StructType type = StructType.of(names, fields.stream().map(Expr::type).toList());
    return sql.caseWhen(
        List.of(sql.call("isnotnull", value)), List.of(new MakeRow(fields, type)), null);
  }

  private static List<DataType> typesOf(String name, List<StructType> structs) {
    return structs.stream()
        .filter(struct -> struct.indexOf(name) >= 0)
        .map(struct -> struct.type(struct.indexOf(name)))
        .toList();
  }

  private static List<String> mergedNames(List<StructType> structs, boolean fill) {
    Map<String, String> names = new LinkedHashMap<>();
    for (StructType struct : structs) {
      Set<String> own = new HashSet<>();
      for (String name : struct.names()) {
        if (!own.add(name.toLowerCase(Locale.ROOT))) {
          throw new AnalysisException(
              "COLUMN_ALREADY_EXISTS",
              "An input of unionByName has two columns `%s`. Rename one.".formatted(name));
        }
        names.putIfAbsent(name.toLowerCase(Locale.ROOT), name);
      }
    }
    for (String name : names.values()) {
      if (!fill && typesOf(name, structs).size() < structs.size()) {
        throw new AnalysisException(
            "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
            "Only one input of unionByName has `%s`. Add it to the other, or allow missing columns."
                .formatted(name));
      }
    }
    return List.copyOf(names.values());
  }
}
