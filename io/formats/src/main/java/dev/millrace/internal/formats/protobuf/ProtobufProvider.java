package dev.millrace.internal.formats.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.millrace.internal.formats.FormatCalls;
import dev.millrace.internal.io.ConnectorSettings;
import dev.millrace.internal.io.file.FileProvider;
import dev.millrace.internal.io.file.InputFiles;
import dev.millrace.internal.io.file.LineParser;
import dev.millrace.internal.io.file.TextFile;
import dev.millrace.internal.json.ParseMode;
import dev.millrace.internal.options.Options;
import dev.millrace.internal.types.StructType;
import java.util.List;

/** {@code format: protobuf} as a source and as a table: files of length-delimited messages. */
public final class ProtobufProvider extends FileProvider {
  @Override
  public String format() {
    return "protobuf";
  }

  @Override
  protected Layout layout(ConnectorSettings settings, InputFiles input) {
    Options options = settings.options();
    ProtobufOptions mapping = ProtobufOptions.of(options);
    ParseMode mode = FormatCalls.mode(options, ParseMode.FAILFAST);
    String name = options.required("messageName");
    List<FileDescriptor> files =
        DescriptorSets.link(
            DescriptorSets.read(
                settings.baseDirectory().resolve(options.required("descFilePath"))));
    Descriptor message = DescriptorSets.find(files, name);
    StructType schema = new RowMapping(message, files, mapping).type();
    settings.rejectSchema(schema);
    return new Layout(
        schema,
        new LineParser.Factory() {
          @Override
          public LineParser open(TextFile file) {
            return new DelimitedRecords(new RowMapping(message, files, mapping), mode);
          }

          @Override
          public String unit() {
            return "record";
          }
        });
  }
}
