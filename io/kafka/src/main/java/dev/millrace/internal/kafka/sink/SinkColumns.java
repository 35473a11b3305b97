package dev.millrace.internal.kafka.sink;

import dev.millrace.errors.AnalysisException;
import dev.millrace.internal.io.SinkInput;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.ArrayType;
import dev.millrace.internal.types.AtomicType;
import dev.millrace.internal.types.Carrier;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.util.List;
import java.util.function.Predicate;

/** Finds the columns that make a record, and checks their types. An absent one is {@link #NONE}. */
final class SinkColumns {
  static final int NONE = -1;
  private static final String TEXT_OR_BYTES = "STRING or BINARY";

  final int value;
  final int topic;
  final int partition;
  final int headers;

  /** The columns of the key: none, one, or all those of a grouping key. */
  final List<Integer> key;

  private final SinkInput input;
  private final String owner;

  SinkColumns(SinkInput input, Options options, boolean topicIsFixed) {
    this.input = input;
    this.owner = options.owner();
    if (input.whole() && !topicIsFixed) {
      throw new AnalysisException(
          "MISSING_OPTION", "Add the option `topic` to %s.".formatted(owner));
    }
    value =
        input.whole()
            ? NONE
            : find(
                "value",
                SinkColumns::isBytes,
                TEXT_OR_BYTES
                    + "; cast it, use to_json, or rename it to send the whole row as JSON");
    topic = topicIsFixed ? NONE : find("topic", type -> type == AtomicType.STRING, "STRING");
    if (!topicIsFixed && topic == NONE) {
      throw new AnalysisException(
          "MISSING_OPTION",
          "Add the option `topic` to %s, or a column `topic` to the flow `%s`."
              .formatted(owner, input.flowName()));
    }
    if (value == NONE) {
      // The row is sent whole, so its other columns are data, whatever they are called.
      int named = input.whole() ? NONE : input.schema().indexOf("key");
      key = input.keyColumns().isEmpty() && named != NONE ? List.of(named) : input.keyColumns();
      partition = NONE;
      headers = NONE;
    } else {
      int named = find("key", SinkColumns::isBytes, TEXT_OR_BYTES + "; cast it to STRING");
      key = named == NONE ? List.of() : List.of(named);
      partition = find("partition", type -> type == AtomicType.INT, "INT");
      headers =
          find("headers", SinkColumns::isHeaders, "ARRAY<STRUCT<key: STRING, value: BINARY>>");
    }
  }

  static boolean isBytes(DataType type) {
    return type.carrier() == Carrier.BYTES;
  }

  private static boolean isHeaders(DataType type) {
    return type instanceof ArrayType array
        && array.element() instanceof StructType header
        && header.size() == 2
        && header.type(0) == AtomicType.STRING
        && isBytes(header.type(1));
  }

  private int find(String name, Predicate<DataType> fits, String expected) {
    StructType schema = input.schema();
    if (schema.names().stream().filter(name::equalsIgnoreCase).count() > 1) {
      throw new AnalysisException(
          "AMBIGUOUS_REFERENCE",
          "The flow `%s` gives %s more than one column `%s`. Keep one."
              .formatted(input.flowName(), owner, name));
    }
    int index = schema.indexOf(name);
    if (index != NONE && schema.type(index) != AtomicType.VOID && !fits.test(schema.type(index))) {
      throw new AnalysisException(
          "KAFKA_INVALID_COLUMN_TYPE",
          "The column `%s` of the flow `%s` is %s, but %s needs %s."
              .formatted(name, input.flowName(), schema.type(index).sql(), owner, expected));
    }
    return index;
  }
}
