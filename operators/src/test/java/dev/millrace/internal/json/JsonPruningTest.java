package dev.millrace.internal.json;

import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.codegen.ProgramCompiler;
import dev.millrace.internal.expr.Call;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.IsNull;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonPruningTest {
  private static final StructType INPUT = StructType.EMPTY.add("value", STRING);
  private static final StructType USER = StructType.EMPTY.add("name", STRING).add("age", INT);
  private static final StructType SCHEMA =
      StructType.EMPTY
          .add("id", INT)
          .add("user", USER)
          .add("amount", DOUBLE)
          .add("_corrupt_record", STRING);
  private static final List<String> RECORDS =
      List.of(
          "{\"id\":1,\"user\":{\"name\":\"ann\",\"age\":30},\"amount\":2.5}",
          "{\"id\":\"x\",\"user\":{\"name\":[],\"age\":31},\"amount\":2.5}",
          "{\"id\":3,\"user\":4}",
          "{\"amount\":1,\"id\":oops}",
          "");

  private final Expressions sql = new Expressions(ZoneOffset.UTC, ddl -> SCHEMA);
  private final Expr parse = parse("PERMISSIVE");
  private final Expr parsed = new ColumnRef(1, SCHEMA);

  @Test
  void keepsTheFieldsThatOutputsAndFiltersReadThroughDefinitions() {
    Program program =
        new Program(
            INPUT,
            List.of(parse, sql.field(parsed, "user"), sql.call("to_json", parsed)),
            List.of(sql.call("isnotnull", sql.field(parsed, "amount"))),
            List.of(sql.field(new ColumnRef(2, USER), "age")));
    assertThat(parsedTypes(program)).containsExactly("struct<user:struct<age:int>,amount:double>");
  }

  @Test
  void equalCallsStayEqualSoThatTheyAreParsedOnce() {
    assertThat(
            parsedTypes(
                Program.project(
                    INPUT, List.of(sql.field(parse, "amount"), sql.field(parse, "user")))))
        .containsExactly("struct<user:struct<name:string,age:int>,amount:double>");
  }

  @Test
  void aNullTestNeedsNoField() {
    assertThat(parsedTypes(Program.project(INPUT, List.of(new IsNull(sql.field(parse, "user"))))))
        .containsExactly("struct<user:struct<>>");
  }

  @Test
  void keepsEverythingThatCouldShow() {
    for (Expr output :
        List.of(parse, sql.call("to_json", parse), sql.field(parse, "_corrupt_record"))) {
      assertThat(parsedTypes(Program.project(INPUT, List.of(sql.field(parse, "id"), output))))
          .containsExactly(SCHEMA.simpleString());
    }
    Program failFast = Program.project(INPUT, List.of(sql.field(parse("FAILFAST"), "amount")));
    assertThat(JsonPruning.prune(failFast)).isEqualTo(failFast);
  }

  private Expr parse(String mode) {
    return sql.call(
        "from_json",
        new ColumnRef(0, STRING),
        Literal.of("schema", STRING),
        Literal.of(Map.of("mode", mode), new MapType(STRING, STRING)));
  }

  /** What is parsed after pruning, which must leave the results as they were. */
  private static Set<String> parsedTypes(Program program) {
    Program pruned = JsonPruning.prune(program);
    assertThat(results(pruned)).isEqualTo(results(program));
    Set<String> types = new HashSet<>();
    Stream.concat(pruned.definitions().stream(), pruned.outputs().stream())
        .forEach(
            expression ->
                expression.walk(
                    node -> {
                      if (node instanceof Call call && JsonCalls.isParse(call)) {
                        types.add(call.type().simpleString());
                      }
                    }));
    return types;
  }

  private static List<String> results(Program program) {
    RowFunction function = ProgramCompiler.compile(program).newFunction(FunctionContext.DETACHED);
    StructType output =
        new StructType(
            program.outputs().stream()
                .map(column -> new StructType.Field("c", column.type()))
                .toList());
    return RECORDS.stream()
        .map(
            json -> {
              Row row = function.apply(JavaValues.toRow(List.of(json), INPUT));
              return row == null ? "dropped" : JavaValues.toList(row, output).toString();
            })
        .toList();
  }
}
