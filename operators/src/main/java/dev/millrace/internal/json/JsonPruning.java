package dev.millrace.internal.json;

import static java.util.Objects.requireNonNull;

import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.GetField;
import dev.millrace.internal.expr.IsNull;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Narrows the schema of each from_json in a program to the fields that the program reads, so that
 * the others are skipped and not converted. The program's outputs keep their types and values.
 */
public final class JsonPruning {
  private final int firstDefinition;
  private final Map<Integer, Demand> columnDemands = new HashMap<>();
  private final Map<Call, Demand> parseDemands = new HashMap<>();
  private final List<Expr> definitions = new ArrayList<>();

  // Rewrites share operands, so a node that is met again is not descended into again.
  private final Set<Expr> visited = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Expr, Expr> replacements = new IdentityHashMap<>();

  /** How much of a value is read: all of it, or whether it is NULL and some of its fields. */
  private record Demand(boolean whole, Map<Integer, Demand> fields) {
    static final Demand WHOLE = new Demand(true, Map.of());
    static final Demand PRESENCE = new Demand(false, Map.of());

    Demand plus(Demand other) {
      Map<Integer, Demand> both = new HashMap<>(fields);
      other.fields.forEach((index, demand) -> both.merge(index, demand, Demand::plus));
      return new Demand(whole || other.whole, both);
    }

    DataType narrow(DataType type) {
      // Fields are found again by name, so a struct that repeats one stays as it is.
      if (whole
          || !(type instanceof StructType struct)
          || Set.copyOf(struct.names()).size() < struct.size()) {
        return type;
      }
      List<StructType.Field> kept = new ArrayList<>();
      new TreeMap<>(fields)
          .forEach(
              (index, demand) ->
                  kept.add(
                      new StructType.Field(struct.name(index), demand.narrow(struct.type(index)))));
      return new StructType(kept);
    }
  }

  private JsonPruning(int firstDefinition) {
    this.firstDefinition = firstDefinition;
  }

  public static Program prune(Program program) {
    return new JsonPruning(program.input().size()).apply(program);
  }

  private Program apply(Program program) {
    program.outputs().forEach(output -> require(output, Demand.WHOLE));
    program.filters().forEach(filter -> require(filter, Demand.WHOLE));
    for (int i = program.definitions().size() - 1; i >= 0; i--) {
      Demand demand = columnDemands.get(firstDefinition + i);
      if (demand != null) {
        require(program.definitions().get(i), demand);
      }
    }
    if (parseDemands.isEmpty()) {
      return program;
    }
    for (Expr definition : program.definitions()) {
      boolean isRead = columnDemands.containsKey(firstDefinition + definitions.size());
      definitions.add(isRead ? narrow(definition) : Literal.of(null, definition.type()));
    }
    return new Program(
        program.input(), definitions, narrow(program.filters()), narrow(program.outputs()));
  }

  private void require(Expr expression, Demand demand) {
    if (expression instanceof ColumnRef column) {
      columnDemands.merge(column.index(), demand, Demand::plus);
    } else if (expression instanceof GetField field) {
      require(field.struct(), new Demand(false, Map.of(field.index(), demand)));
    } else if (expression instanceof IsNull test) {
      require(test.value(), Demand.PRESENCE);
    } else {
      if (expression instanceof Call call && JsonCalls.isParse(call)) {
        parseDemands.merge(
            call, reportsMismatches(call, demand) ? Demand.WHOLE : demand, Demand::plus);
      }
      if (visited.add(expression)) {
        expression.children().forEach(child -> require(child, Demand.WHOLE));
      }
    }
  }

  /** Whether a value of the wrong type would show even in a field that is not read. */
  private static boolean reportsMismatches(Call parse, Demand demand) {
    JsonOptions options = JsonCalls.options(parse.site(FunctionContext.DETACHED));
    return options.mode() == ParseMode.FAILFAST
        || (parse.type() instanceof StructType struct
            && demand.fields().containsKey(struct.names().indexOf(options.corruptColumn())));
  }

  private List<Expr> narrow(List<Expr> expressions) {
    return expressions.stream().map(this::narrow).toList();
  }

  private Expr narrow(Expr expression) {
    Expr replacement = replacements.get(expression);
    if (replacement == null) {
      replacement = rebuild(expression);
      replacements.put(expression, replacement);
    }
    return replacement;
  }

  private Expr rebuild(Expr expression) {
    if (expression instanceof ColumnRef column && column.index() >= firstDefinition) {
      return new ColumnRef(
          column.index(), definitions.get(column.index() - firstDefinition).type());
    }
    if (expression instanceof GetField field) {
      Expr struct = narrow(field.struct());
      StructType before = (StructType) field.struct().type();
      StructType after = (StructType) struct.type();
      return new GetField(
          struct,
          after.size() == before.size()
              ? field.index()
              : after.names().indexOf(before.name(field.index())));
    }
    Expr narrowed = expression.withChildren(narrow(expression.children()));
    return expression instanceof Call call && JsonCalls.isParse(call)
        ? ((Call) narrowed).withType(requireNonNull(parseDemands.get(call)).narrow(call.type()))
        : narrowed;
  }
}
