package dev.millrace.internal.formats.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * What follows the schema's id in Confluent's wire format: a count, and the position of the message
 * at each level of its file, all as zigzag varints. The first message is written as a count of 0.
 */
final class MessageIndexes {
  private MessageIndexes() {}

  static byte[] of(Descriptor message) {
    Deque<Integer> path = new ArrayDeque<>();
    for (Descriptor level = message; level != null; level = level.getContainingType()) {
      path.push(level.getIndex());
    }
    if (path.size() == 1 && message.getIndex() == 0) {
      return new byte[] {0};
    }
    path.push(path.size());
    byte[] encoded =
        new byte[path.stream().mapToInt(CodedOutputStream::computeSInt32SizeNoTag).sum()];
    CodedOutputStream out = CodedOutputStream.newInstance(encoded);
    try {
      for (int number : path) {
        out.writeSInt32NoTag(number);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return encoded;
  }

  static Descriptor read(CodedInputStream in, FileDescriptor file) throws IOException {
    int count = in.readSInt32();
    Descriptor message = at(file.getMessageTypes(), count > 0 ? in.readSInt32() : count);
    for (int level = 1; level < count; level++) {
      message = at(message.getNestedTypes(), in.readSInt32());
    }
    return message;
  }

  private static Descriptor at(List<Descriptor> messages, int index)
      throws InvalidProtocolBufferException {
    if (index < 0 || index >= messages.size()) {
      throw new InvalidProtocolBufferException("its message indexes name no message of its schema");
    }
    return messages.get(index);
  }
}
