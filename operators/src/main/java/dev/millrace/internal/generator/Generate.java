package dev.millrace.internal.generator;

import dev.millrace.internal.operator.Operator;
import dev.millrace.internal.operator.OperatorContext;
import dev.millrace.internal.operator.OperatorFactory;
import dev.millrace.internal.operator.Output;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.row.RowWriter;
import dev.millrace.internal.types.MapType;

/**
 * Runs a generator. An input row is its collection and then the values to repeat; an output row is
 * the generator's columns and then those values.
 */
public record Generate(Generator generator) implements OperatorFactory {
  @Override
  public Operator create(OperatorContext context, Output output) {
    return new Unpacker(generator, output);
  }

  @Override
  public String describe() {
    return "Generate %s with %s%s"
        .formatted(
            String.join(", ", generator.columns().names()),
            generator.name(),
            generator.outer() ? ", outer" : "");
  }

  private static final class Unpacker implements Operator {
    private final Generator generator;
    private final Output output;
    private final int width;
    private final int fieldsPerMember;
    private final RowWriter writer = new RowWriter();
    private final Row members = new Row();
    private final Row struct = new Row();

    Unpacker(Generator generator, Output output) {
      this.generator = generator;
      this.output = output;
      width = generator.columns().size();
      fieldsPerMember = generator.collection().type() instanceof MapType ? 2 : 1;
    }

    @Override
    public void onRow(int input, Row row) {
      int count = row.isNull(0) ? 0 : row.getRow(0, members).size() / fieldsPerMember;
      for (int position = 0; position < count; position++) {
        writer.start(width);
        unpack(position);
        emit(row);
      }
      if (count == 0 && generator.outer()) {
        writer.start(width);
        emit(row);
      }
    }

    private void unpack(int position) {
      if (!generator.inline()) {
        int column = 0;
        if (generator.numbered()) {
          writer.setInt(column++, position);
        }
        for (int field = 0; field < fieldsPerMember; field++) {
          writer.copy(column + field, members, position * fieldsPerMember + field);
        }
      } else if (!members.isNull(position)) {
        members.getRow(position, struct);
        for (int field = 0; field < width; field++) {
          writer.copy(field, struct, field);
        }
      }
    }

    private void emit(Row input) {
      for (int field = 1; field < input.size(); field++) {
        writer.copy(writer.add(), input, field);
      }
      output.emit(writer.finish());
    }
  }
}
