package dev.millrace.internal.state;

import dev.millrace.internal.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/** Takes the changes of one table, in order. */
public interface ChangeSink {
  /** For state that is not checkpointed. */
  ChangeSink NONE = (storedKey, value) -> {};

  /** A null value deletes the key. Both views hold only during the call. */
  void accept(Bytes storedKey, @Nullable Bytes value);
}
