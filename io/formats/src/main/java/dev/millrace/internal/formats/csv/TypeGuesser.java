package dev.millrace.internal.formats.csv;

import static dev.millrace.internal.types.AtomicType.BIGINT;
import static dev.millrace.internal.types.AtomicType.BOOLEAN;
import static dev.millrace.internal.types.AtomicType.DATE;
import static dev.millrace.internal.types.AtomicType.DOUBLE;
import static dev.millrace.internal.types.AtomicType.INT;
import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.TIMESTAMP;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.DecimalType;
import dev.millrace.internal.types.TypeCoercion;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the narrowest type that holds a column's cells, in Spark's order of preference. */
final class TypeGuesser {
  private static final DecimalType WIDEST_WHOLE = new DecimalType(DecimalType.MAX_PRECISION, 0);
  private static final Pattern WHOLE = Pattern.compile("[+-]?\\d{1,38}");

  private final CellReader reader;
  private final List<DataType> candidates;
  private final RowWriter scratch = new RowWriter();

  TypeGuesser(CsvOptions options) {
    reader = new CellReader(options, CellReader.Respelling.NONE);
    candidates =
        Stream.<DataType>of(INT, BIGINT, WIDEST_WHOLE, DOUBLE, DATE, TIMESTAMP, BOOLEAN)
            .filter(type -> type != DATE || options.preferDate)
            .toList();
  }

  /** The type for the cells so far, which starts as VOID, and this one. */
  DataType widen(DataType soFar, @Nullable String cell) {
    if (cell == null || soFar == STRING) {
      return soFar;
    }
    DataType type =
        candidates.stream().filter(candidate -> fits(candidate, cell)).findFirst().orElse(STRING);
    if (type instanceof DecimalType) {
      type = new DecimalType(new BigDecimal(cell).precision(), 0);
    }
    return type == STRING
        ? STRING
        : TypeCoercion.commonWithoutStrings(List.of(soFar, type)).orElse(STRING);
  }

  /** A column of nothing but NULLs is a STRING. */
  static DataType settle(DataType type) {
    return type == VOID ? STRING : type;
  }

  private boolean fits(DataType type, String cell) {
    if (type instanceof DecimalType) {
      return WHOLE.matcher(cell).matches();
    }
    // A date's parser ignores a time after it, which would be lost.
    return (type != DATE || cell.indexOf(':') < 0) && reader.read(type, cell, scratch.start(1), 0);
  }
}
