package dev.millrace.internal.cast;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.FLOAT;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP_NTZ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.internal.codegen.ProgramCompiler;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.row.Allocations;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Casts, arithmetic and JSON run for each row, so they must make no garbage. */
class ConversionAllocationTest {
  private static final StructType INPUT = StructType.EMPTY.add("value", STRING);
  private static final DecimalType MONEY = new DecimalType(38, 2);
  private static final StructType PAYMENT =
      StructType.EMPTY
          .add("id", BIGINT)
          .add("who", STRING)
          .add("amount", DOUBLE)
          .add("price", MONEY)
          .add("at", TIMESTAMP)
          .add("tags", new MapType(STRING, new ArrayType(INT)));
  private static final String JSON =
      """
      {"id":7,"who":"Zoë \\"Z\\"","skip":[{}],"amount":19.99,"price":5.25,"at":"2025-03-07T09:05:01Z","tags":{"k":[1,null]}}""";

  private final Expressions sql = new Expressions(ZoneId.of("Europe/Paris"), ddl -> PAYMENT);
  private final Expr text = new ColumnRef(0, STRING);
  private final Expr payment = sql.call("from_json", text, Literal.of("schema", STRING));

  @Test
  void jsonInAndOut() {
    assertNoGarbage(JSON, List.of(sql.call("to_json", payment)));
    assertNoGarbage("{\"id\":\"mismatch\",\"amount\":oops", List.of(sql.call("to_json", payment)));
  }

  @Test
  void castsOfTextWhetherOrNotItIsValid() {
    List<Expr> casts =
        Stream.<DataType>of(
                BOOLEAN,
                INT,
                FLOAT,
                DOUBLE,
                MONEY,
                DATE,
                TIMESTAMP,
                TIMESTAMP_NTZ,
                IntervalType.DAY_TIME)
            .map(type -> sql.cast(sql.tryCast(text, type), STRING))
            .toList();
    for (String value :
        List.of("1", "-12.75", "2025-03-07 09:05:01.5 Asia/Tokyo", "1 02:03:04", "n/a")) {
      assertNoGarbage(value, casts);
    }
  }

  @Test
  void otherCastsAndArithmetic() {
    Expr id = sql.field(payment, "id");
    Expr at = sql.field(payment, "at");
    Expr price = sql.field(payment, "price");
    Expr amount = sql.field(payment, "amount");
    Expr age = sql.call("-", at, sql.cast(at, DATE));
    assertNoGarbage(
        JSON,
        List.of(
            sql.cast(payment, STRING),
            sql.cast(sql.field(payment, "tags"), new MapType(STRING, new ArrayType(DOUBLE))),
            sql.call("/", sql.call("*", price, sql.cast(amount, MONEY)), id),
            sql.call("%", sql.call("+", id, sql.cast(amount, INT)), id),
            sql.call("+", at, sql.call("*", age, price))));
  }

  private static void assertNoGarbage(String value, List<Expr> outputs) {
    RowFunction function =
        ProgramCompiler.compile(Program.project(INPUT, outputs))
            .newFunction(FunctionContext.DETACHED);
    Row row = JavaValues.toRow(List.of(value), INPUT);
    assertThat(Allocations.bytesPerRun(() -> function.apply(row))).as(value).isLessThan(1);
  }
}
