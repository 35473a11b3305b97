package dev.millrace.internal.formats.avro;

import static java.util.Objects.requireNonNullElse;

import java.io.EOFException;
import java.io.IOException;

/** Bytes that are no Avro of the expected schema. The message is a clause. */
final class BadAvro extends IOException {
  private static final long serialVersionUID = 1L;

  BadAvro(String problem) {
    super(problem);
  }

  /** The library leaves the message out when the bytes run out. */
  static String problem(Exception failure) {
    return failure instanceof EOFException
        ? "it ends too early"
        : requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
