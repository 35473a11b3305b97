package dev.millrace.internal.formats.csv;

import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;
import static java.util.stream.Collectors.joining;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.MillraceException;
import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.expr.CallSite;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.FunctionContext;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.formats.FormatCalls;
import dev.millrace.internal.function.ConstantOptions;
import dev.millrace.internal.function.Expressions;
import dev.millrace.internal.function.Scratch;
import dev.millrace.internal.function.SqlFunction;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One CSV record from and to a struct, by Spark's rules alone. */
public final class CsvFunctions {
  private CsvFunctions() {}

  @SqlFunction(
      name = "from_csv",
      summary = "Parses one CSV record into a struct of the given schema.",
      example = "from_csv('3,\"Oslo, NO\"', 'id INT, city STRING')",
      result = "{3, Oslo, NO}")
  public static Expr fromCsv(Expressions sql, Expr csv, Expr schema) {
    return fromCsv(sql, csv, schema, ConstantOptions.NONE);
  }

  @SqlFunction(name = "from_csv")
  public static Expr fromCsv(Expressions sql, Expr csv, Expr schema, Expr options) {
    if (!(sql.fold(schema).map(Literal::value).orElse(null) instanceof String ddl)) {
      throw new AnalysisException(
          "INVALID_SCHEMA.NON_STRING_LITERAL",
          "The schema of `from_csv` must be a constant string, such as 'id INT, name STRING'.");
    }
    if (!(sql.parseType(ddl) instanceof StructType type)) {
      throw new AnalysisException(
          "INVALID_SCHEMA.NON_STRUCT_TYPE",
          "The schema of `from_csv` must list columns, as 'id INT, name STRING' does.");
    }
    return sql.invoke(
        "from_csv",
        CsvFunctions.class,
        "parse",
        type,
        FormatCalls.input(sql, "from_csv", csv, STRING),
        ConstantOptions.fold(sql, "from_csv", options));
  }

  @SqlFunction(
      name = "to_csv",
      summary = "A struct as one CSV record.",
      example = "to_csv(named_struct('id', 3, 'city', 'Oslo, NO'))",
      result = "3,\"Oslo, NO\"")
  public static Expr toCsv(Expressions sql, Expr value) {
    return toCsv(sql, value, ConstantOptions.NONE);
  }

  @SqlFunction(name = "to_csv")
  public static Expr toCsv(Expressions sql, Expr value, Expr options) {
    if (value.type() == VOID) {
      return Literal.of(null, STRING);
    }
    if (!(value.type() instanceof StructType)) {
      throw new AnalysisException(
          "DATATYPE_MISMATCH.UNSUPPORTED_INPUT_TYPE",
          "`to_csv` takes a struct, not %s. Wrap the value in struct(...)."
              .formatted(value.type().sql()));
    }
    return sql.invoke(
        "to_csv",
        CsvFunctions.class,
        "print",
        STRING,
        value,
        ConstantOptions.fold(sql, "to_csv", options));
  }

  @SqlFunction(
      name = "schema_of_csv",
      summary = "The schema that fits a constant CSV record.",
      example = "schema_of_csv('3,Oslo')",
      result = "STRUCT<_c0: INT, _c1: STRING>")
  public static Expr schemaOfCsv(Expressions sql, Expr csv) {
    return schemaOfCsv(sql, csv, ConstantOptions.NONE);
  }

  @SqlFunction(name = "schema_of_csv")
  public static Expr schemaOfCsv(Expressions sql, Expr csv, Expr options) {
    CsvOptions chosen =
        CsvOptions.forFunction(
            ConstantOptions.of(
                "schema_of_csv", ConstantOptions.fold(sql, "schema_of_csv", options)),
            sql.zone());
    List<@Nullable String> cells =
        new CellSplitter(chosen, chosen.dialect(), false)
            .split(FormatCalls.text(sql, "schema_of_csv", 0, csv));
    TypeGuesser guesser = new TypeGuesser(chosen);
    return Literal.of(
        IntStream.range(0, cells.size())
            .mapToObj(
                i ->
                    "_c%d: %s"
                        .formatted(i, TypeGuesser.settle(guesser.widen(VOID, cells.get(i))).sql()))
            .collect(joining(", ", "STRUCT<", ">")),
        STRING);
  }

  /** Scratch that reads the type of its call. */
  public static final class Parser {
    private final CellSplitter splitter;
    private final RowAssembler rows;
    private final boolean failFast;
    private final FunctionContext context;

    public Parser(CallSite site) {
      Options given = ConstantOptions.of(site, 1);
      CsvOptions options = CsvOptions.forFunction(given, site.zone());
      failFast = FormatCalls.failsFast(given, ParseMode.PERMISSIVE);
      splitter = new CellSplitter(options, options.dialect(), false);
      rows = new RowAssembler((StructType) site.type(), options, CellReader.Respelling.NONE);
      context = site.context();
    }
  }

  /** Scratch that writes the type of its call's first argument. */
  public static final class Printer {
    private final RecordPrinter printer;

    public Printer(CallSite site) {
      printer =
          new RecordPrinter(
              (StructType) site.argumentType(0),
              CsvOptions.forFunction(ConstantOptions.of(site, 1), site.zone()));
    }
  }

  public static Row parse(Bytes csv, Row options, @Scratch Parser parser) {
    String text = csv.toString();
    Row row = parser.rows.assemble(parser.splitter.split(text), text);
    String problem = parser.rows.problem();
    if (problem != null) {
      parser.context.countMalformed();
      if (parser.failFast) {
        throw new MillraceException(
            "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
            "A CSV record is malformed: %s. To read such records as NULLs, set the option `mode` to PERMISSIVE."
                .formatted(problem));
      }
    }
    return row;
  }

  public static @Nullable Bytes print(Row value, Row options, @Scratch Printer printer) {
    String line = printer.printer.print(value);
    return line == null ? null : Bytes.utf8(line);
  }
}
