package dev.millrace.internal.function;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.codegen.ProgramCompiler;
import dev.millrace.internal.expr.ColumnRef;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.expr.Program;
import dev.millrace.internal.expr.RowFunction;
import dev.millrace.internal.row.JavaValues;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.IntervalType;
import dev.millrace.internal.types.MapType;
import dev.millrace.internal.types.StructType;
import dev.millrace.internal.types.TypeCoercion;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs expressions for tests. Values are Java objects as {@link JavaValues} describes them. */
public final class Evaluation {
  /** In UTC. Its DDL is that of {@link #type}. */
  public static final Expressions SQL = new Expressions(ZoneOffset.UTC, Evaluation::type);

  private Evaluation() {}

  /** A type as {@link Sql} spells it, or a schema such as {@code a INT, b STRING}. */
  public static DataType type(String ddl) {
    String text = ddl.matches("\\w+:? +\\w.*") ? "struct<" + ddl + ">" : ddl;
    return new TypeBindings().resolve(TypePatternParser.parse(text), List.of());
  }

  /** A constant of the type that the value's class suggests. An {@link Expr} stays as it is. */
  public static Expr literal(@Nullable Object value) {
    return value instanceof Expr expression ? expression : Literal.of(value, typeOf(value));
  }

  public static Expr literal(@Nullable Object value, String type) {
    return Literal.of(value, type(type));
  }

  /** The expression that calls the function with these values or expressions. */
  public static Expr expression(String function, @Nullable Object... arguments) {
    return SQL.call(function, Arrays.stream(arguments).map(Evaluation::literal).toList());
  }

  /** The function's answer for constants, having checked that it gives the same for columns. */
  public static @Nullable Object call(String function, @Nullable Object... arguments) {
    List<Expr> operands =
        new ArrayList<>(Arrays.stream(arguments).map(Evaluation::literal).toList());
    Expr ofConstants = SQL.call(function, List.copyOf(operands));
    Object answer = evaluate(ofConstants);

    StructType schema = StructType.EMPTY;
    RowWriter row = new RowWriter().start(0);
    for (int i = 0; i < operands.size(); i++) {
      if (operands.get(i) instanceof Literal constant) {
        operands.set(i, new ColumnRef(schema.size(), constant.type()));
        if (hasType(function, operands, ofConstants.type())) {
          schema = schema.add("c" + i, constant.type());
          row.copy(row.add(), constant.row(), 0);
        } else {
          operands.set(i, constant);
        }
      }
    }
    Expr ofColumns = SQL.call(function, operands);
    RowFunction compiled = compile(Program.project(schema, List.of(ofColumns)));
    Row input = row.finish();
    boolean[] repeats = {true};
    ofColumns.walk(node -> repeats[0] &= node.deterministic());
    // The second row finds the scratch that the first left.
    for (int pass = 0; pass < 2 && repeats[0]; pass++) {
      assertThat(
              comparable(
                  JavaValues.get(requireNonNull(compiled.apply(input)), 0, ofColumns.type())))
          .as("%s, from columns", ofConstants)
          .isEqualTo(comparable(answer));
    }
    return answer;
  }

  /** The value of an expression without columns. */
  public static @Nullable Object evaluate(Expr expression) {
    return requireNonNull(run(Program.project(StructType.EMPTY, List.of(expression)))).get(0);
  }

  /** The outputs for one row; null if a filter drops it. */
  public static @Nullable List<@Nullable Object> run(Program program, @Nullable Object... input) {
    return apply(compile(program), program, input);
  }

  /** The same, for a program that is already compiled. */
  public static @Nullable List<@Nullable Object> apply(
      RowFunction function, Program program, @Nullable Object... input) {
    Row output = function.apply(JavaValues.toRow(Arrays.asList(input), program.input()));
    if (output == null) {
      return null;
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (Expr column : program.outputs()) {
      values.add(JavaValues.get(output, values.size(), column.type()));
    }
    return values;
  }

  public static RowFunction compile(Program program) {
    return ProgramCompiler.compile(program).newFunction(FunctionContext.DETACHED);
  }

  /** Asserts that the action fails under this error class. */
  public static void assertFails(String errorClass, Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            MillraceException.class, e -> assertThat(e.getErrorClass()).isEqualTo(errorClass));
  }

  private static boolean hasType(String function, List<Expr> operands, DataType type) {
    try {
      return SQL.call(function, List.copyOf(operands)).type().equals(type);
    } catch (AnalysisException e) {
      return false; // The argument has to be constant.
    }
  }

  private static @Nullable Object comparable(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Evaluation::comparable).toList();
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> comparable(Arrays.asList(entry.getKey(), entry.getValue())))
          .toList();
    }
    return value instanceof byte[] binary ? HexFormat.of().formatHex(binary) : value;
  }

  private static DataType typeOf(@Nullable Object value) {
    if (value == null) {
      return AtomicType.VOID;
    }
    if (value instanceof List<?> list) {
      return new ArrayType(commonType(list));
    }
    if (value instanceof Map<?, ?> map) {
      return new MapType(commonType(map.keySet()), commonType(map.values()));
    }
    if (value instanceof BigDecimal decimal) {
      return new DecimalType(Math.max(decimal.precision(), decimal.scale()), decimal.scale());
    }
    return switch (value.getClass().getSimpleName()) {
      case "Boolean" -> AtomicType.BOOLEAN;
      case "Byte" -> AtomicType.TINYINT;
      case "Short" -> AtomicType.SMALLINT;
      case "Integer" -> AtomicType.INT;
      case "Long" -> AtomicType.BIGINT;
      case "Float" -> AtomicType.FLOAT;
      case "Double" -> AtomicType.DOUBLE;
      case "String" -> AtomicType.STRING;
      case "byte[]" -> AtomicType.BINARY;
      case "LocalDate" -> AtomicType.DATE;
      case "Instant" -> AtomicType.TIMESTAMP;
      case "LocalDateTime" -> AtomicType.TIMESTAMP_NTZ;
      case "Period" -> IntervalType.YEAR_MONTH;
      case "Duration" -> IntervalType.DAY_TIME;
      default -> throw new IllegalArgumentException("No SQL type for a " + value.getClass());
    };
  }

  private static DataType commonType(Collection<?> values) {
    return TypeCoercion.commonWithoutStrings(values.stream().map(Evaluation::typeOf).toList())
        .orElseThrow();
  }
}
