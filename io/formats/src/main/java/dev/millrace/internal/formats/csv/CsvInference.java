package dev.millrace.internal.formats.csv;

import static dev.millrace.internal.types.AtomicType.STRING;
import static dev.millrace.internal.types.AtomicType.VOID;

import dev.millrace.internal.bytes.Bytes;
import dev.millrace.internal.io.file.InputFiles;
import dev.millrace.internal.io.file.LineScanner;
import dev.millrace.internal.io.file.TextFile;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.row.Row;
import dev.millrace.internal.types.DataType;
import dev.millrace.internal.types.StructType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Takes a table's columns from its first file and, with {@code inferSchema}, types from all. */
final class CsvInference implements InputFiles.Inspector {
  private final CsvRecords.Settings settings;
  private List<String> names = List.of();
  private final List<DataType> types = new ArrayList<>();

  CsvInference(CsvRecords.Settings settings) {
    this.settings = settings;
  }

  @Override
  public boolean inspect(TextFile file) throws IOException {
    CsvOptions options = settings.csv();
    if (names.isEmpty()) {
      names = CsvHeader.names(CsvSample.of(file, options, StructType.EMPTY), options);
      types.addAll(Collections.nCopies(names.size(), VOID));
    }
    if (options.inferSchema && !names.isEmpty()) {
      widen(file);
    }
    return options.inferSchema || names.isEmpty();
  }

  StructType schema() {
    return StructType.of(names, types.stream().map(TypeGuesser::settle).toList());
  }

  private void widen(TextFile file) throws IOException {
    CsvRecords parser =
        new CsvRecords(
            file,
            StructType.of(names, Collections.nCopies(names.size(), STRING)),
            new CsvRecords.Settings(settings.csv(), Optional.of(ParseMode.PERMISSIVE), false));
    TypeGuesser guesser = new TypeGuesser(settings.csv());
    Bytes cell = new Bytes();
    try (LineScanner records = file.records(parser.framing())) {
      for (Bytes text = records.next(); text != null; text = records.next()) {
        Row row = parser.read(text, records.number());
        for (int i = 0; row != null && i < names.size(); i++) {
          types.set(
              i,
              guesser.widen(types.get(i), row.isNull(i) ? null : row.getBytes(i, cell).toString()));
        }
      }
    }
  }
}
